#!/usr/bin/env bash
# Installs verl and NeMo Gym for test/consumers, after trainer.sh. What is already there is left alone.
set -euo pipefail

rigs=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}

# Neither starts Ray or a server when used as the tests use it. Read the code again before changing a version.
verl=(verl==0.9.1 transformers==5.10.4 'kernels<0.13') # The trainer's kernels is too new for this Transformers.
nemo_gym=(nemo-gym==0.7.0)

is_ready() { [[ "$(cat "$rigs/$1/installed" 2>/dev/null)" == "${*:2}" ]]; }

install() {
  "$rigs/$1/bin/python" -m pip install --quiet --no-compile --root-user-action ignore "${@:2}"
  echo "${*:2}" >"$rigs/$1/installed"
}

if ! is_ready verl "${verl[@]}"; then
  # Borrowing the trainer's PyTorch spares gigabytes of CUDA.
  "$rigs/trainer/env/bin/python" -m venv --clear --system-site-packages "$rigs/verl"
  install verl "${verl[@]}"
fi

if ! is_ready nemo-gym "${nemo_gym[@]}"; then
  rm -rf "$rigs/nemo-gym"
  micromamba create -q -y --no-pyc -p "$rigs/nemo-gym" --override-channels -c conda-forge 'python>=3.13.14,<3.14' pip >/dev/null
  install nemo-gym "${nemo_gym[@]}"
fi
echo "verl and NeMo Gym are ready in $rigs"
