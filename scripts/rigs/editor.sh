#!/usr/bin/env bash
# Installs code-server and a browser for test/rigs/editor.ts. What is already there is left alone.
set -euo pipefail

rigs=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}

[[ -x $rigs/editor/bin/code-server ]] || micromamba create -q -y -p "$rigs/editor" --override-channels -c conda-forge code-server=4.114.0 >/dev/null
if ! command -v chromium >/dev/null; then
  ((EUID == 0)) || { echo "Install Chromium, so that 'chromium' is on the PATH." >&2 && exit 1; }
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install -y chromium fonts-noto-core >/dev/null
fi
echo "code-server and Chromium are ready"
