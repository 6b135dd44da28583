#!/usr/bin/env bash
# Installs the optional @huggingface/transformers (475 MB) outside the checkout, for the slow test of text models.
set -euo pipefail

prefix="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}/transformers"
[ -d "$prefix/node_modules/@huggingface/transformers" ] && exit 0

# The install script of onnxruntime-node would download CUDA libraries. What runs on a processor is in its package.
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error @huggingface/transformers@4.3
