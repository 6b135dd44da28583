# shellcheck shell=bash
# Sourced by run and full, from the repository's root: installs all that they need.
export TURBO_TELEMETRY_DISABLED=1 NO_COLOR=1

step() { printf '\n== %s (%d s in)\n' "$1" "$SECONDS"; }
pnpm() { npx -y pnpm@10 "$@"; }

step "Install"
pnpm install --frozen-lockfile
EMXX="$(.ci/setup-conda-tool.sh emscripten)/em++"
export EMXX
.ci/setup-redis.sh
.ci/setup-browser.sh
.ci/setup-tfjs.sh
.ci/setup-onnxruntime.sh
