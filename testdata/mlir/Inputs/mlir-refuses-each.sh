# mlir-opt refuses each case between the `// -----` lines, so no test demands more than MLIR does.
set -euo pipefail
csplit --quiet --prefix=case --digits=3 "$1" '/^\/\/ -----/' '{*}'
for case in case[0-9]*; do
    if mlir-opt-22 "$case" "${@:2}" >/dev/null 2>&1; then
        echo "mlir-opt accepts:" && cat "$case" && exit 1
    fi
done
