#!/usr/bin/env bash
# Installs the peers and prints nnctl's speed beside theirs. Arguments go to speed.py; try --help.
set -euo pipefail
cd "$(dirname "$0")/.."
export PEERS=${PEERS:-$HOME/.cache/nnctl-peers}
bench/install.sh >&2
exec "$PEERS/env/bin/python" bench/speed.py "$@"
