#!/usr/bin/env bash
# Installs Debian packages when run as root, as in a container. Anyone else is told the command.
set -euo pipefail

if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
  echo "Missing system packages. On Debian or Ubuntu: sudo apt-get install $*" >&2
  exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
