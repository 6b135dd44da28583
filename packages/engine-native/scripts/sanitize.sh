#!/bin/sh
# Runs the tests of this package and of trees on an add-on built with AddressSanitizer and UBSan. Needs GCC on Linux.
set -eu
cd "$(dirname "$0")/../../.."
export CXX="${CXX:-g++}"
export QUANTAB_NATIVE_ADDON="$PWD/packages/engine-native/build/sanitized.node"
node packages/engine-native/scripts/build.js --strict --sanitize --out "$QUANTAB_NATIVE_ADDON"

# Node is not built with the sanitizers, so their runtime has to be loaded first. Node's own leaks at exit
# are none of our business.
LD_PRELOAD="$($CXX -print-file-name=libasan.so) $($CXX -print-file-name=libstdc++.so)" \
  ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1 \
  node_modules/.bin/vitest run --project quick packages/engine-native packages/trees
