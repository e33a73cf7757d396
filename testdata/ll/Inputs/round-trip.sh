#!/bin/bash
# round-trip.sh COMPILER SOURCE FLAGS...
# Builds SOURCE natively and through Weft's reader and writer, and compares what the two print.
# It leaves the compiler's IR in `source.ll`, and what the native program printed in `expected`.
set -euo pipefail
compiler=$1 source=$2
shift 2
"$compiler" -w "$@" -S -emit-llvm "$source" -o source.ll
"$compiler" -w source.ll -lm -o native
./native > expected
test -s expected
weftc opt source.ll --emit llvm -o written.ll
"$compiler" -w written.ll -lm -o written
./written | diff expected -
