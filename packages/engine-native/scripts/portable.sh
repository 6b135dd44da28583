# shellcheck shell=sh disable=SC2034
# Sourced by the checks of the add-ons that Zig builds. They are laid out as in the package, side by side, so the
# loader has to choose among them by itself.
cd "$(dirname "$0")/.." || exit
repository="$PWD/../.."
cache="${QUANTAB_CI_CACHE:-$HOME/.cache/quantab-ci}"
work="$PWD/build/portable"
unset QUANTAB_NATIVE_ADDON

# Builds a target's add-on, and bundles what is run on it into $work/dist.
prepare() {
  ZIG="${ZIG:-$("$repository/.ci/setup-conda-tool.sh" zig 'zig=0.15')/zig}" \
    node scripts/build.js --strict --target "$1" --out "$work/prebuilds/$1/quantab.node"
  "$repository/tools/node_modules/.bin/esbuild" checks=src/fixtures/run-checks.ts \
    fit="$repository/tools/checks/fixtures/run-fit.ts" --bundle --platform=node --format=esm \
    --conditions=quantab-source --log-level=warning --out-extension:.js=.mjs --outdir="$work/dist"
}

# With the arguments as the command for Node: the engine suite and the kernels' checks, then a whole fit.
check() (
  cd "$work/dist" && "$@" checks.mjs && "$@" fit.mjs native
)
