#!/usr/bin/env bash
# Installs the programs that nnctl is measured against into $PEERS, which takes 3 GB.
# It needs Debian or Ubuntu, and micromamba.
set -euo pipefail
PEERS=${PEERS:-$HOME/.cache/nnctl-peers}
mkdir -p "$PEERS"

as_root() { if [ "$EUID" = 0 ]; then "$@"; else sudo "$@"; fi; }

if ! dpkg -s gcc libfann-dev >/dev/null 2>&1; then
  as_root apt-get update -qq
  as_root apt-get install -y -qq gcc libfann-dev
fi
gcc -O2 "$(dirname "$0")/peers/fann.c" -o "$PEERS/fann_rate" -lfloatfann -lm

[ -x "$PEERS/env/bin/python" ] || micromamba create -y -q -p "$PEERS/env" -c conda-forge \
  python=3.12 pytorch-cpu jax 'jaxlib=*=cpu*' scikit-learn xgboost pandas polars onnx 'onnxruntime=*=*cpu*'
