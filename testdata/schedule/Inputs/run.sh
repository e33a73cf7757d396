# Usage: run.sh FILE KERNEL OPTIONS. Runs one decision at every level, and compares with a native build.
set -e
[ -x native ] || clang-22 -O1 -ffp-contract=off "$1" -o native
steps="raise,ownership{kernel=$2},execution-shape{shape=split},schedule{drop-parent $3},special-math"
weftc run "$1" --check -p "$steps" 2>&1 >printed
./native | diff - printed
