# edge.sh MESSAGE FILE=N...: `weftc opt` takes each input of make.py at size N, and refuses it at N + 1.
message=$1 inputs=("${@:2}")
make() { python3 "$(dirname "$0")/make.py" "$@" || exit 1; }

make $(for input in "${inputs[@]}"; do echo "${input%=*}=$((${input#*=} + 1))"; done)
for file in "${inputs[@]%=*}"; do
  weftc opt "$file" -o /dev/null 2> said
  [ $? = 1 ] && grep -qE "^$file:[0-9:]+ error: .*$message" said || { echo "beyond the limit, $file gives:"; head -c 500 said; exit 1; }
done
make "${inputs[@]}"
for file in "${inputs[@]%=*}"; do weftc opt "$file" -o /dev/null || exit 1; done
