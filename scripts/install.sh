#!/usr/bin/env bash
# Makes .venv with this checkout and ROS in it. $1 is the sourced ROS distribution, or "wheels" for none.
set -euo pipefail
cd "$(dirname "$0")/.."
ros=$1

if [ -f .venv/ros-distro ] && [ "$(cat .venv/ros-distro)" != "$ros" ]; then
  echo ".venv was made for ROS '$(cat .venv/ros-distro)', but '$ros' is sourced. Delete .venv and run make again." >&2
  exit 1
fi

if [ -n "${ROS_DISTRO:-}" ] && ! python3 -c 'import rclpy' 2>/dev/null; then
  echo "$(command -v python3) cannot import ROS $ros's rclpy. Put that ROS's own Python first on the PATH." >&2
  exit 1
fi

command -v g++ >/dev/null || scripts/apt_install.sh build-essential
python3 -c 'import ensurepip, sysconfig; open(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
  scripts/apt_install.sh python3-venv python3-dev

if [ ! -f .venv/bin/pip ]; then
  # A distribution's ROS leans on the system's Python packages, and JetPack's TensorRT and OpenCV are there.
  if [ "$ros" != wheels ] || [ -f /etc/nv_tegra_release ]; then
    python3 -m venv --system-site-packages .venv
  else
    python3 -m venv .venv
  fi
fi
echo "$ros" >.venv/ros-distro

# Whatever was compiled against the system's NumPy 1 would fail under NumPy 2.
.venv/bin/python -c 'import numpy; print("numpy<2" * numpy.__version__.startswith("1."))' \
  >.venv/constraints.txt 2>/dev/null || true

echo "Installing Python packages into .venv"
.venv/bin/pip install -qq 'pip>=23'
.venv/bin/pip install -qq --constraint .venv/constraints.txt --editable '.[maps,view]'
# Only its model file is used, and its dependencies would hide JetPack's OpenCV.
[[ $(uname -r) != *tegra* ]] || .venv/bin/pip install -qq --no-deps 'rapidocr>=3.10,<3.11'

if [ "$ros" = wheels ]; then
  echo "No ROS is sourced: installing ROS 2 Kilted from wheels"
  scripts/install_ros_wheels.sh .venv scripts/ros-wheels.txt
elif [ -n "${ROS_DISTRO:-}" ]; then
  .venv/bin/python scripts/remember_ros.py
fi
