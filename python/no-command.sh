#!/bin/sh
# pip installs this as `riskcert` when it cannot build the command. It hides no other copy.
set -f
IFS=:
for folder in $PATH; do
  other=$folder/riskcert
  if [ -f "$other" ] && [ -x "$other" ] && [ "$(head -c 2 "$other")" != '#!' ]; then
    exec "$other" "$@"
  fi
done
cat >&2 <<'END'
riskcert: pip built the Python package without the command, which needs CLI11, utf8proc and zlib.
Install a riskcert wheel, which has the command. Or get those libraries, and then install riskcert
again with pip's --force-reinstall --no-cache-dir. Either of these provides them:
  sudo apt install libcli11-dev libutf8proc-dev zlib1g-dev
  conda env create -f environment.yml && conda activate riskcert    (in a checkout)
END
exit 127
