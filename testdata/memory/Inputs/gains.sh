# gains.sh PERCENT FILE KERNEL KIND...: the decisions leave at most that share of the cycles.
set -e
percent=$1
shift
cycles() {
  bash "$(dirname "$0")/decide.sh" "$@" >&2
  grep -o '"cycles": *[0-9]*' stats.json | grep -o '[0-9]*$'
}
before=$(cycles "$1" "$2")
after=$(cycles "$@")
echo "$2: $before cycles, then $after"
test $((100 * after)) -le $((percent * before))
