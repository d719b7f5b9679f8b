#!/usr/bin/env bash
# Runs Ruff on all Python in the repository, and mypy on the trainer, the scripts and the benchmarks.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

venv="${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}/python-lint"
tools=(ruff==0.17.8 mypy==2.5.0)
config=trainer/pyproject.toml

if [[ "$(cat "$venv/installed" 2>/dev/null)" != "${tools[*]}" ]]; then
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-compile "${tools[@]}"
  echo "${tools[*]}" >"$venv/installed"
fi

"$venv/bin/ruff" check --config "$config" .
"$venv/bin/ruff" format --check --config "$config" --exclude '*.md' .
find trainer scripts test/bench -name '*.py' -exec "$venv/bin/mypy" --config-file "$config" {} +
