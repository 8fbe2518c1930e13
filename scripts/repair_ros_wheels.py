"""Point the ROS wheels' CMake files at this Python's headers. They name those of their build host."""

import re
import sys
import sysconfig
from pathlib import Path

import numpy as np

for path in Path(sys.prefix).glob("share/*/cmake/*generator_pyExport.cmake"):
    text = path.read_text()
    text = re.sub(r'/opt/python/cp[^;"]*/numpy/[^;"]*', np.get_include(), text)
    text = re.sub(r'/opt/python/cp[^;"]*/include/python[^;"]*', sysconfig.get_path("include"), text)
    path.write_text(text)
