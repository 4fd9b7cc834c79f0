"""What this installation runs on."""

import platform
from importlib.metadata import version

from . import _core


def info() -> dict[str, str | int]:
    """Return the version, the vector instructions in use and the number of usable cores."""
    return {
        "version": version("spare-ml"),
        "python": platform.python_version(),
        "machine": platform.machine(),
        "simd": _core.simd(),
        "cores": _core.usable_cores(),
    }
