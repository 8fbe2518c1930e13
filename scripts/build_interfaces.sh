#!/usr/bin/env bash
# Builds ns_reasoner_interfaces into a venv ($1, or else .venv), where it imports with nothing sourced.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$PWD/${1:-.venv}
build=$venv/interfaces-build
export PATH=$venv/bin:$PATH

# Starting CMake from the venv's Python gives it the environment of the ROS that the venv was made for.
cmake() { python -c 'import os, sys; os.execvp("cmake", sys.argv[1:])' cmake "$@"; }

echo "Building ns_reasoner_interfaces"
rm -rf "$build"
if ! {
  cmake -S interfaces -B "$build" -DBUILD_TESTING=OFF \
    -DCMAKE_PREFIX_PATH="$venv" -DCMAKE_INSTALL_PREFIX="$venv" \
    -DPython3_EXECUTABLE="$venv/bin/python" -DPYTHON_EXECUTABLE="$venv/bin/python" \
    -DPYTHON_INSTALL_DIR="$(python -c 'import sys; print("lib/python%d.%d/site-packages" % sys.version_info[:2])')" &&
    cmake --build "$build" --parallel "$(nproc)" &&
    cmake --install "$build"
} >"$build.log" 2>&1; then
  tail -n 30 "$build.log" >&2
  echo "The interfaces did not build. The whole log is in $build.log" >&2
  exit 1
fi
rm -rf "$build"
