"""Saying what Qt lacks. Left to itself it aborts, with a message about plugins."""

import ctypes
import os
import re
import sys
from importlib import import_module
from pathlib import Path

from moapy.core.errors import MoapyError

_DEBIAN = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)
_FEDORA = "libglvnd-egl libglvnd-glx libxkbcommon-x11 xcb-util-cursor xcb-util-keysyms xcb-util-wm"


def require_qt() -> None:
    try:
        widgets = import_module("PySide6.QtWidgets")
    except ModuleNotFoundError:
        raise MoapyError("the app needs Qt: pip install PySide6-Essentials") from None
    except ImportError as error:
        raise _missing_library(error) from None
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb":
        if not os.environ.get("DISPLAY"):
            raise MoapyError("there is no screen to open the app on (DISPLAY is not set); `moapy run` needs none")
        plugin = Path(widgets.__file__ or "").parent / "Qt/plugins/platforms/libqxcb.so"
        try:
            if plugin.exists():
                ctypes.CDLL(str(plugin))
        except OSError as error:
            raise _missing_library(error) from None


def _missing_library(error: Exception) -> MoapyError:
    library = re.match(r"(\S+): cannot open shared object", str(error))
    return MoapyError(
        f"Qt needs a system library that is missing: {library[1] if library else error}\n"
        f"  Debian, Ubuntu: sudo apt install {_DEBIAN}\n"
        f"  Fedora:         sudo dnf install {_FEDORA}"
    )
