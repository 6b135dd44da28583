#!/bin/sh
# On x64 Linux: cross-compiles the add-on for arm64, and runs the kernels' checks on it under QEMU.
# Needs Debian's g++-aarch64-linux-gnu and qemu-user, and micromamba, which fetches Node for arm64.
set -eu
cd "$(dirname "$0")/.."
work="$PWD/build/arm64"
[ -x "$work/node/bin/node" ] ||
  CONDA_OVERRIDE_GLIBC=2.28 micromamba create -qy -p "$work/node" -c conda-forge --platform linux-aarch64 nodejs=20
CXX=aarch64-linux-gnu-g++ node scripts/build.js --strict --arch arm64 --out "$work/quantab.node"
../../tools/node_modules/.bin/esbuild src/fixtures/run-checks.ts --bundle --platform=node --format=esm \
  --conditions=quantab-source --log-level=warning --outfile="$work/checks.mjs"
QUANTAB_NATIVE_ADDON="$work/quantab.node" qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/node/bin/node" "$work/checks.mjs"
