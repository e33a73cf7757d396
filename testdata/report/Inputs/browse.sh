#!/bin/bash
# browse.sh PAGE[@WIDTH]...: opens the reports in one headless Chromium, and prints what probe.js finds in each.
# It fails if the browser logs anything from a page: a script error, or a request that the page's policy refused.
set -euo pipefail
{
  echo '<!doctype html><meta charset="utf-8"><body>'
  for page; do
    [[ $page == *@* ]] || page+=@1400
    echo "<iframe src='${page%@*}' width='${page##*@}' height='900'></iframe>"
  done
  echo '<script>' && cat "$(dirname "$0")/probe.js" && echo '</script>'
} > frames.html

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --user-data-dir="$(mktemp -d -p "$PWD")"
  --allow-file-access-from-files --enable-logging=stderr)
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --dump-dom frames.html > dom.html 2> browser.log
if grep CONSOLE browser.log >&2; then exit 1; fi
sed -n '/^FOUND$/,/^END$/{s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; p}' dom.html
