#!/bin/bash
# through-mlir.sh COMPILER
# Follows round-trip.sh, and takes its `source.ll` through MLIR text in every way.
set -euo pipefail
weftc opt source.ll | mlir-opt-22 > /dev/null
mlir-translate-22 --import-llvm source.ll -o imported.mlir 2> /dev/null
mlir-opt-22 imported.mlir --mlir-print-op-generic -o generic.mlir
for input in imported.mlir generic.mlir; do
  mlir-opt-22 $input -o canonical.mlir
  weftc opt $input | mlir-opt-22 | diff canonical.mlir -
  weftc opt $input --mlir-print-op-generic | mlir-opt-22 | diff canonical.mlir -
done
weftc opt imported.mlir --emit llvm -o from-mlir.ll
"$1" -w from-mlir.ll -lm -o from-mlir
./from-mlir | diff expected -
