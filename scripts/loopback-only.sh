#!/usr/bin/env bash
# Runs a command on a network that has nothing but loopback, since several of the real components call home by default.
set -euo pipefail

for isolation in --net "--net --map-root-user"; do
  # shellcheck disable=SC2086
  if unshare $isolation ip link set lo up 2>/dev/null; then
    exec unshare $isolation bash -c 'ip link set lo up && exec "$@"' bash "$@"
  fi
done
echo "No network namespace could be made, so the servers run with their own offline settings only." >&2
exec "$@"
