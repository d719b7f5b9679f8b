#!/usr/bin/env bash
# Installs the real editor, model server and trainer, then runs test/real and test/editor. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

: "${GOLDEN_GOOSE_SHARED:?Set it to the folder that holds corpus/, cases/ and tools/.}"
command -v micromamba >/dev/null || { echo "Install micromamba first." >&2 && exit 1; }

[[ ${GOLDEN_GOOSE_PREPARED:-} ]] || make --file scripts/rigs/Makefile rigs

exec bash scripts/loopback-only.sh npx vitest run --project real --project editor "$@"
