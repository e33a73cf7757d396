# decide.sh FILE KERNEL KIND...: forces those decisions in turn, and checks every level against the source.
file=$1 kernel=$2
shift 2
steps=
for kind; do steps+="memory{drop-parent only=$kind},"; done
weftc run "$file" --check --stats stats.json \
  -p "raise,ownership{kernel=$kernel},execution-shape{shape=split},${steps}special-math" 2>&1
