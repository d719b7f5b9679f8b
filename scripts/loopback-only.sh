#!/usr/bin/env bash
# Runs a command on a network that has nothing but loopback, since several of the real components call home by default.
# Where no such network can be made, it runs the command all the same, unless --or-fail comes first.
set -euo pipefail

required=false
if [[ $1 == --or-fail ]]; then required=true && shift; fi

for isolation in --net "--net --map-root-user"; do
  # shellcheck disable=SC2086
  if unshare $isolation ip link set lo up 2>/dev/null; then
    exec unshare $isolation bash -c 'ip link set lo up && exec "$@"' bash "$@"
  fi
done
if $required; then echo "This needs a network namespace, and none could be made." >&2 && exit 1; fi
echo "No network namespace could be made, so the servers run with their own offline settings only." >&2
exec "$@"
