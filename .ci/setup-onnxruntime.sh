#!/usr/bin/env bash
# Installs onnxruntime-node (about 300 MB) outside the checkout, for the tests that run an exported model.
set -euo pipefail

prefix="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}/onnxruntime"
[ -d "$prefix/node_modules/onnxruntime-node" ] && exit 0

# Its install script would download CUDA libraries. What runs on a processor is in the package.
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error onnxruntime-node@1.31
