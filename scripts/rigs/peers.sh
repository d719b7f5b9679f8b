#!/usr/bin/env bash
# Installs the other data generators that test/bench/peers.bench.ts runs. What is already there is left alone.
set -euo pipefail

peers=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}/peers

# Compiled to bytecode, as a user's would be, so that none pays for that while it is measured.
install() {
  local venv=$peers/$1
  [[ "$(cat "$venv/installed" 2>/dev/null)" != "${*:2}" ]] || return 0
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
  echo "${*:2}" >"$venv/installed"
}

# Each calls home unless told not to. Read its code again before changing a version.
install data-designer data-designer==0.9.7
install curator bespokelabs-curator==0.1.31
install distilabel 'distilabel[openai]==1.5.3' requests==2.34.2 # It imports this without declaring it.
echo "The peers are ready in $peers"
