#!/usr/bin/env bash
# Installs Debian's Chromium and Firefox for the tests of pages. WebGPU in Node borrows Chromium's software adapter,
# through the Vulkan loader.
set -euo pipefail

packages=(chromium firefox-esr fonts-dejavu-core libvulkan1)
dpkg --status "${packages[@]}" >/dev/null 2>&1 && exit 0
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
