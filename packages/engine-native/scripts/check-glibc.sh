#!/bin/sh
# On x64 Linux: compiles the add-on for glibc 2.28, and checks it in a Node that runs on that version, from
# conda-forge's sysroot. Its loader refuses a library that wants any later symbol. Needs micromamba.
set -eu
# shellcheck source=packages/engine-native/scripts/portable.sh
. "$(dirname "$0")/portable.sh"

system="$cache/glibc"
[ -e "$system/bin/node" ] ||
  micromamba create --yes --quiet --prefix "$system" --channel conda-forge nodejs=20 sysroot_linux-64=2.28
libraries="$system/x86_64-conda-linux-gnu/sysroot/lib64"
set -- "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$system/bin/node"
"$@" -e 'assert.equal(process.report.getReport().header.glibcVersionRuntime, "2.28")'

prepare linux-x64
check "$@"
