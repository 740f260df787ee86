"""Telling whether the code that makes a result is still the same."""

import hashlib
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from moapy.options.plugin_code import PluginCode

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = ("numba", "numpy", "pyarrow")


def moapy_digest() -> str:
    """Return a hash of moapy's source as it is on disk now. It is the same on every system."""
    return _digest({path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("*.py") if path.is_file()})


def plugin_digest(code: PluginCode) -> str:
    return _digest(code.modules, *code.packages)


def library_versions() -> list[str]:
    return list(map(import_module("importlib.metadata").version, _LIBRARIES))


def _digest(files: Mapping[str, Path], *more: str) -> str:
    sources = ((name, files[name].read_bytes().replace(b"\r\n", b"\n")) for name in sorted(files))
    hashes = [(name, hashlib.sha256(source).hexdigest()) for name, source in sources]
    return hashlib.sha256(ascii((hashes, more)).encode()).hexdigest()[:32]


class LoadedCode:
    """The source that this process has imported moapy from. Imports are lazy, so it looks again after each."""

    def __init__(self) -> None:
        self._digests, self._modules = set[str](), 0

    def is_only(self, digest: str) -> bool:
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            self._digests.add(moapy_digest())
        return self._digests == {digest}
