#!/usr/bin/env bash
# Installs Debian's Chromium for the playground's test. WebGPU in Node borrows its software adapter, through
# the Vulkan loader.
set -euo pipefail

packages=(chromium fonts-dejavu-core libvulkan1)
dpkg --status "${packages[@]}" >/dev/null 2>&1 && exit 0
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
