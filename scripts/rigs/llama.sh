#!/usr/bin/env bash
# Installs llama-server and one model for test/rigs/llama.ts. What is already there is left alone.
# Usage: llama.sh [MODEL], where MODEL is a SmolLM2 instruction model on huggingface.co.
set -euo pipefail

model=${1:-${GOLDEN_GOOSE_TEST_MODEL:-HuggingFaceTB/SmolLM2-360M-Instruct}}
rigs=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
weights=$rigs/models/${model##*/}.gguf
python=$rigs/gguf-python/bin/python

mkdir -p "$rigs/models"
# Beside the results, so that moving one into place is atomic and an interrupted run leaves no half of a file.
scratch=$(mktemp -d "$rigs/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

if [[ ! -x $rigs/llama/bin/llama-server ]]; then
  micromamba create --quiet -y -p "$rigs/llama" -c conda-forge 'llama.cpp=9222=cpu*'
fi

if [[ ! -f $weights ]]; then
  python3 -m venv "$rigs/gguf-python"
  "$python" -m pip install --quiet --disable-pip-version-check gguf==0.19.0 huggingface_hub==2.8.0
  "$python" "$here/to_gguf.py" "$model" "$scratch/f16.gguf"
  "$rigs/llama/bin/llama-quantize" "$scratch/f16.gguf" "$scratch/q8.gguf" Q8_0 >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" >&2 && exit 1; }
  mv "$scratch/q8.gguf" "$weights"
fi
echo "llama-server and $model are ready in $rigs"
