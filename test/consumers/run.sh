#!/usr/bin/env bash
# Installs verl and NeMo Gym, then has them take our exports and the verl job. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

bash scripts/rigs/trainer.sh
bash scripts/rigs/consumers.sh

# Both bring libraries that call home, and neither has been traced.
exec bash scripts/loopback-only.sh --or-fail npx vitest run --project consumers "$@"
