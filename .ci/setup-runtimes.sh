#!/usr/bin/env bash
# Installs Bun, Deno and workerd outside the checkout, for the slow test of serving. Each package's install script
# links the executable of this platform, which comes as an optional dependency.
set -euo pipefail

prefix="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}/runtimes"
[ -e "$prefix/node_modules/.bin/workerd" ] && exit 0

mkdir -p "$prefix"
npm install --prefix "$prefix" --no-audit --no-fund --loglevel=error bun@1 deno@2 workerd@1
