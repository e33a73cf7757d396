# Weft prints the file byte for byte as mlir-opt does, in each form, and reads each form back.
set -euo pipefail
for form in "" --mlir-print-op-generic; do
    mlir-opt-22 "$@" $form -o expected.mlir
    weftc opt "$@" $form | diff -B expected.mlir -
    weftc opt expected.mlir "${@:2}" $form | diff -B expected.mlir -
done
