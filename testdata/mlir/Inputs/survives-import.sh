# What mlir-translate imports from clang at -O2 -g means the same after Weft, in each form.
set -euo pipefail
clang-22 -O2 -g -w -S -emit-llvm "$@" -o imported.ll
mlir-translate-22 --import-llvm --mlir-print-debuginfo imported.ll -o custom.mlir 2>warnings
mlir-opt-22 custom.mlir --mlir-print-debuginfo --mlir-print-op-generic -o generic.mlir
check() {
    weftc opt "$@" --mlir-print-debuginfo |
        mlir-opt-22 --mlir-print-debuginfo --mlir-print-op-generic | diff generic.mlir -
}
echo "checking $1"
check custom.mlir
check generic.mlir --mlir-print-op-generic
