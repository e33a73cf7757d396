// Building, caching and tracing a model, on a Fabric that is quick to build.
// REQUIRES: verilator
// RUN: echo 'WEFT_CACHE_DIR="a cache" weftc run %s --entry divide --fabric %S/Inputs/one-tile.mlir --on rtl "$@"' > run
func.func @divide(%a: i32, %b: i32) -> i32 {
  %0 = arith.divui %a, %b : i32
  return %0 : i32
}

// A build that fails leaves no entry and no waves.
// RUN: WEFT_CXX=false not bash run --arg 1 --arg 1 --waves a.vcd 2>&1 | FileCheck %s --check-prefix=FAILED
// RUN: test -z "$(ls 'a cache/rtl' | grep -v '\.lock$')" && test ! -e a.vcd
// FAILED: error: `false` could not process the RTL

// Nor does one that is interrupted.
// RUN: mkfifo alive && printf '#!/bin/sh\ntest $1 = --version || (echo; exec sleep 600) > %%s/alive\n' "$PWD" > slow && chmod +x slow
// RUN: WEFT_CXX=./slow bash -c "$(sed 's/weftc/exec weftc/' run)" run --arg 1 --arg 1 --waves a.vcd & { read; kill $!; wait $!; test $? = 143 && cat; } < alive
// RUN: test -z "$(ls 'a cache/rtl' | grep -v '\.lock$')" && test -z "$(find . -name '*.vcd' -o -name '.weftc*')"

// Of two runs at once, one builds.
// RUN: bash run --arg 91 --arg 7 --waves a.vcd > a 2>&1 & bash run --arg 91 --arg 7 --waves b.vcd > b 2>&1 && wait $!
// RUN: grep -x 13 a && grep -x 13 b && cat a b | FileCheck %s --check-prefix=BUILT --implicit-check-not=building
// BUILT: building the RTL model of `one_tile`
// BUILT: compiled [[ALL:[0-9]+]] of [[ALL]] C++ files
// BUILT: built the model in {{[0-9]+}} s, and kept it as {{.*}}a cache/rtl/{{[-0-9a-f]+}}.so
// RUN: FileCheck %s --check-prefix=WAVES < a.vcd
// WAVES: $scope module fabric
// WAVES: $enddefinitions
// WAVES: {{^b0*1101 }}

// A cached model needs no compiler. A launch that traps still gives its waves.
// RUN: WEFT_CXX=absent not bash run --arg 91 --arg 0 --waves trap.vcd 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: grep -q enddefinitions trap.vcd
// TRAP: rtl-model.mlir:5:{{.*}} division by zero

// RUN: (WEFT_CXX=absent not bash run --arg 1 --arg 1; \
// RUN:  not bash run --arg 1 --arg 1 --waves absent/a.vcd; \
// RUN:  not weftc run %s --entry divide --arg 1 --arg 1 --stalls 1; \
// RUN:  WEFT_CACHE_DIR=run not weftc run %s --entry divide --arg 1 --arg 1 --on rtl; \
// RUN:  PATH=$PWD/bin not weftc run %s --entry divide --arg 1 --arg 1 --on rtl) 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: cannot run `absent`, which WEFT_CXX names
// BAD: cannot write `absent/a.vcd`
// BAD: --stalls works only with `--on rtl`
// BAD: cannot write to the cache `{{.*}}run/rtl` (WEFT_CACHE_DIR chooses where)
// BAD: `--on rtl` needs Verilator, and none is on PATH
// BAD: help: install it (`apt install verilator`)

// `fabric rtl` writes all that its file list names, or nothing.
// RUN: weftc fabric rtl %S/Inputs/one-tile.mlir -o rtl && cd rtl && test -s README.md && verilator --lint-only -Wall -f files.f
// RUN: mkdir -p blocked/files.f && not weftc fabric rtl small -o blocked && test "$(ls -A blocked)" = files.f
