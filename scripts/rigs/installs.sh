#!/usr/bin/env bash
# Installs the command line outside the checkout for test/real/built-in.test.ts: from `npm pack`, and from a git URL,
# which gives what is committed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

installs=${GOLDEN_GOOSE_RIGS:-$HOME/.cache/golden-goose}/installs
rm -rf "$installs"
mkdir -p "$installs/pack" "$installs/git"

archive=$(npm pack --silent --pack-destination "$installs")
npm install --silent --prefix "$installs/pack" "$installs/$archive"
npm install --silent --prefix "$installs/git" "git+file://$PWD"
echo "The command line is installed in $installs"
