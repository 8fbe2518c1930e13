"""Make this venv's Python find the sourced ROS and the venv's interfaces later, with nothing sourced."""

import os
import sys
import sysconfig
from pathlib import Path

# The loader reads LD_LIBRARY_PATH only when a process starts, so Python has to start again.
START_UP = """\
import os
import sys

if {libraries!r} not in os.environ.get("LD_LIBRARY_PATH", "").split(":"):
    for name, remembered in {paths!r}.items():
        os.environ[name] = ":".join(filter(None, [os.environ.get(name), remembered]))
    os.environ.setdefault("ROS_DISTRO", {distro!r})
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
"""

libraries = f"{sys.prefix}/lib"
paths = {name: os.environ.get(name, "") for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH", "PYTHONPATH")}
paths["LD_LIBRARY_PATH"] = ":".join(filter(None, [libraries, os.environ.get("LD_LIBRARY_PATH")]))

site_packages = Path(sysconfig.get_path("purelib"))
(site_packages / "remembered_ros.py").write_text(
    START_UP.format(libraries=libraries, paths=paths, distro=os.environ["ROS_DISTRO"])
)
(site_packages / "remembered_ros.pth").write_text("import remembered_ros\n")
