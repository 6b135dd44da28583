#!/bin/sh
# On x64 Linux: cross-compiles the add-on for Windows, and checks it in conda-forge's Node for Windows, under Wine.
# Needs micromamba, and Debian's wine and wine64.
set -eu
# shellcheck source=packages/engine-native/scripts/portable.sh
. "$(dirname "$0")/portable.sh"

system="$cache/windows"
[ -e "$system/node.exe" ] ||
  micromamba create --yes --quiet --platform win-64 --prefix "$system" --channel conda-forge nodejs=22
export WINEPREFIX="$cache/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
# Wine says by default that it is Windows 7, which Node refuses.
[ -e "$WINEPREFIX/system.reg" ] || wine winecfg -v win10
# The add-on must not depend on its host's name.
ln -f "$system/node.exe" "$system/renamed.exe"

prepare win32-x64
# Under Wine, Node can write to a file but not to a pipe.
trap 'cat "$work/wine.log"' EXIT
check wine "$system/renamed.exe" </dev/null >"$work/wine.log" 2>&1
