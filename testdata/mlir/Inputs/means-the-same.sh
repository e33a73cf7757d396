# mlir-opt reads the same program, locations included, from the file and from each form that Weft prints.
set -euo pipefail
mlir-opt-22 "$@" --mlir-print-debuginfo --mlir-print-op-generic -o expected.mlir
for form in "" --mlir-print-op-generic; do
    weftc opt "$@" --mlir-print-debuginfo $form -o printed.mlir
    weftc opt printed.mlir "${@:2}" --mlir-print-debuginfo |
        mlir-opt-22 "${@:2}" --mlir-print-debuginfo --mlir-print-op-generic | diff expected.mlir -
done
