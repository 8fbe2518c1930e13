"""A robot's memory of what it saw, and answers about it.

The names here, in `client` and in `behaviours` are the Python API. All other modules are private.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Otherwise ONNX Runtime makes a device id, and reports to its makers, from the moment that it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from ns_reasoner_ros._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Every command and node imports this package, and few need all of these."""
        if name == "__all__" or name[0].isupper():
            return getattr(import_module("ns_reasoner_ros._public"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
