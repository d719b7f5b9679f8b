#!/usr/bin/env bash
# Installs verl and NeMo Gym, then has them take our exports and the verl job. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

bash scripts/rigs/trainer.sh
bash scripts/rigs/consumers.sh

# Both bring libraries that call home, so they get a network with nothing but loopback.
for isolation in --net "--net --map-root-user"; do
  # shellcheck disable=SC2086
  if unshare $isolation true 2>/dev/null; then
    exec unshare $isolation bash -c 'ip link set lo up && exec "$@"' bash \
      npx vitest run --config test/consumers/vitest.config.mts "$@"
  fi
done
echo "These tests need a network namespace, and none could be made." >&2
exit 1
