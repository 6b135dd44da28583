#!/bin/sh
# On x64 Linux: cross-compiles the add-on for arm64, and runs the kernels' checks on it under QEMU.
# Needs Debian's g++-aarch64-linux-gnu, qemu-user and mmdebstrap, which unpacks Debian 13's Node 20 for arm64.
set -eu
cd "$(dirname "$0")/.."
work="$PWD/build/arm64"
system="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}/arm64"
mkdir -p "$work" "$system"
if [ ! -e "$system/lib" ]; then
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include=nodejs trixie "$system"
  ln -s usr/lib "$system/lib"
fi
CXX=aarch64-linux-gnu-g++ node scripts/build.js --strict --arch arm64 --out "$work/quantab.node"
../../tools/node_modules/.bin/esbuild src/fixtures/run-checks.ts --bundle --platform=node --format=esm \
  --conditions=quantab-source --log-level=warning --outfile="$work/checks.mjs"
QUANTAB_NATIVE_ADDON="$work/quantab.node" qemu-aarch64 -L "$system" "$system/usr/bin/node" "$work/checks.mjs"
