#!/usr/bin/env bash
# Installs the real editor, model server and trainer, then runs test/real. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

: "${GOLDEN_GOOSE_SHARED:?Set it to the folder that holds corpus/, cases/ and tools/.}"
command -v micromamba >/dev/null || { echo "Install micromamba first." >&2 && exit 1; }

npm run --silent pretest
for rig in editor trainer llama installs; do bash "scripts/rigs/$rig.sh"; done
npm run --silent package >/dev/null

# Several of these programs call home by default, so they get a network with nothing but loopback.
tests=(npx vitest run --project real "$@")
for isolation in --net "--net --map-root-user"; do
  # shellcheck disable=SC2086
  if unshare $isolation ip link set lo up 2>/dev/null; then
    exec unshare $isolation bash -c 'ip link set lo up && exec "$@"' bash "${tests[@]}"
  fi
done
echo "No network namespace could be made, so the servers run with their own offline settings only." >&2
exec "${tests[@]}"
