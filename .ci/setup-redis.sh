#!/bin/sh
# Installs redis-server on Debian. The queue's tests start their own, on a free loopback port.
set -eu

command -v redis-server >/dev/null && exit 0
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends redis-server
