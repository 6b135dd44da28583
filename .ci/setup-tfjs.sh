#!/usr/bin/env bash
# Installs the optional TensorFlow.js backends outside the checkout, so that they run for real without a GPU:
# @tensorflow/tfjs-node-gpu against a CPU libtensorflow, and WebGPU. Needs micromamba and a C++ compiler.
# WebGPU's software adapter comes with Chromium: see setup-browser.sh.
set -euo pipefail

cache="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}"
library="$cache/libtensorflow"
modules="$cache/peers/node_modules"
package="$modules/@tensorflow/tfjs-node-gpu"
binding="$package/lib/napi-v8/tfjs_binding.node"
[ -f "$binding" ] && exit 0

[ -f "$library/lib/libtensorflow.so" ] ||
  micromamba create --yes --quiet --prefix "$library" --channel conda-forge 'libtensorflow=2.15.0=cpu*'

# The package's install script would download a CUDA build, so its binding is compiled here instead.
mkdir -p "$cache/peers"
npm install --prefix "$cache/peers" --ignore-scripts --no-audit --no-fund --loglevel=error \
  @tensorflow/tfjs-node-gpu@4.22.0 @tensorflow/tfjs-backend-webgpu@4.22.0 webgpu@0.6 node-api-headers@1
mkdir -p "$(dirname "$binding")"
"${CXX:-c++}" -std=c++17 -O1 -w -shared -fPIC -DNODE_GYP_MODULE_NAME=tfjs_binding \
  -I"$modules/node-api-headers/include" -I"$library/include" "$package"/binding/*.cc \
  -L"$library/lib" -ltensorflow -ltensorflow_framework -Wl,-rpath,"$library/lib" -o "$binding.part"
mv "$binding.part" "$binding"
