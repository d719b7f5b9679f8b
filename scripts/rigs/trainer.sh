#!/usr/bin/env bash
# Installs a real trainer for the tests: Ray, a CPU build of PyTorch, TRL and a small base model.
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
rig="${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}/trainer"
requirements="$root/trainer/requirements.txt"
fetcher="$root/scripts/rigs/fetch_student.py"

# Ray's start-up was traced in this version: read test/rigs/ray.ts before changing it.
# conda-forge's PyTorch is used because the one on PyPI brings gigabytes of CUDA.
conda_packages=(python=3.11 ray-default=2.54 pytorch-cpu=2.10 pip)
wanted="${conda_packages[*]} $(cat "$requirements" "$fetcher" | cksum)"

install_packages() {
  if ! command -v micromamba >/dev/null; then
    echo "The trainer rig needs micromamba on the PATH. Install it and run this again." >&2
    exit 1
  fi
  rm -rf "$rig/installed" "$rig/env"
  mkdir -p "$rig"
  micromamba create --yes --no-pyc --prefix "$rig/env" --override-channels -c conda-forge "${conda_packages[@]}" |
    tail -n 20
  "$rig/env/bin/python" -m pip install --quiet --no-compile --root-user-action ignore -r "$requirements"
}

fetch_model() {
  HF_HOME="$rig/models" HF_HUB_DISABLE_PROGRESS_BARS=1 HF_HUB_DISABLE_TELEMETRY=1 \
    "$rig/env/bin/python" "$fetcher" "$rig/stand-in"
}

if [[ "$(cat "$rig/installed" 2>/dev/null)" != "$wanted" ]]; then
  install_packages
  fetch_model
  echo "$wanted" >"$rig/installed"
elif [[ -d $rig/stand-in ]]; then
  # The usual model may be served by now.
  fetch_model
fi
echo "The trainer rig is ready in $rig"
