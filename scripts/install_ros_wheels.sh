#!/usr/bin/env bash
# Installs the ROS wheels that the file $2 lists into the venv $1, with what building interfaces needs.
set -euo pipefail

"$1/bin/pip" install -qq catkin-pkg 'cmake<4' empy lark setuptools
"$1/bin/pip" install -qq --no-deps --requirement "$2"
"$1/bin/python" "$(dirname "$0")/repair_ros_wheels.py"
