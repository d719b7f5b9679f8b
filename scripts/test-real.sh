#!/usr/bin/env bash
# Installs the real editor, model server and trainer, then runs test/real. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

: "${GOLDEN_GOOSE_SHARED:?Set it to the folder that holds corpus/, cases/ and tools/.}"
command -v micromamba >/dev/null || { echo "Install micromamba first." >&2 && exit 1; }

npm run --silent pretest
for rig in editor trainer llama installs; do bash "scripts/rigs/$rig.sh"; done
npm run --silent package >/dev/null

exec bash scripts/loopback-only.sh npx vitest run --project real "$@"
