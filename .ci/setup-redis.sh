#!/bin/sh
# Installs redis-server on Debian, and openssl for its certificate. The queue's tests start their own server, on a
# free loopback port.
set -eu

command -v redis-server >/dev/null && command -v openssl >/dev/null && exit 0
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends redis-server openssl
