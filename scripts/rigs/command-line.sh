#!/usr/bin/env bash
# Usage: command-line.sh pack|git. Installs the command line outside the checkout for test/real/built-in.test.ts: from
# `npm pack`, or from a git URL, which gives what is committed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

route=${1:?Name the route: pack or git.}
folder=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}/installs/$route
export npm_config_loglevel=error npm_config_prefer_offline=true

rm -rf "$folder"
mkdir -p "$folder"
case $route in
  pack) source=$folder/$(npm pack --pack-destination "$folder" | tail -n 1) ;;
  git) source=git+file://$PWD ;;
esac
npm install --prefix "$folder" "$source" >/dev/null
echo "The command line is installed in $folder"
