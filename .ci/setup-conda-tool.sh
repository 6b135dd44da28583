#!/usr/bin/env bash
# Installs programs from conda-forge into a folder of their own, and prints that folder's bin/.
#
#     PATH="$(.ci/setup-conda-tool.sh nodejs):$PATH" node --version
set -euo pipefail

prefix="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}/$1"
[ -d "$prefix/bin" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2
echo "$prefix/bin"
