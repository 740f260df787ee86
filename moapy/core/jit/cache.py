"""Machine code on disk, keyed by the source that it was compiled from.

Numba's own cache misses an edit to a function in another file, and processes that compile at once race on its
index. Here each entry is one file with a checksum, written atomically and named by everything it depends on.
"""

import hashlib
import os
import pickle
import re
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from moapy.core.files import whole_file
from moapy.core.notices import compile_notices

_IMPORT = re.compile(rb"^(?:from|import) (moapy\.[\w.]+)", re.MULTILINE)


def cache_folder() -> Path:
    return Path(os.environ.get("MOAPY_CACHE") or platformdirs.user_cache_path("moapy", appauthor=False))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


@cache
def _source(module: str) -> tuple[bytes, tuple[str, ...]]:
    """Return the hash of a module's file, and the modules of ours that it imports."""
    text = Path(sys.modules[module].__file__ or "").read_bytes()
    imported = (name.decode() for name in _IMPORT.findall(text))
    return hashlib.sha256(text).digest(), tuple(name for name in imported if name in sys.modules)


@cache
def source_digest(module: str) -> str:
    """Return a hash of the module and of all that it imports from moapy, however indirectly."""
    modules = [module]
    for name in modules:
        modules += [imported for imported in dict.fromkeys(_source(name)[1]) if imported not in modules]
    return digest([_source(name)[0] for name in modules])


@cache
def _compiler_digest() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return digest(hashlib.sha256(b"".join(sources)).digest(), numba.__version__, numba.config.BOUNDSCHECK, sys.version)


class KernelCache(NullCache):
    def __init__(self, name: str, module: str) -> None:
        self._name, self._module = name, module

    def _path(self, signature: Any, target: Any) -> Path:
        processor = target.codegen().magic_tuple()
        key = digest(self._module, source_digest(self._module), str(signature), processor, _compiler_digest())
        return cache_folder() / f"{re.sub(r'[<>]', '', self._name)}-{key}.bin"

    def load_overload(self, signature: Any, target: Any) -> Any:
        try:
            stored = zlib.decompress(self._path(signature, target).read_bytes())
        except (OSError, zlib.error):
            for notify in compile_notices:
                notify()
            return None
        rtsys.initialize(target)
        return CompileResult._rebuild(target, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self._path(signature, result.target_context)
        with suppress(OSError):  # without a cache the run is still right
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with whole_file(path) as file:
                file.write(zlib.compress(numba.core.serialize.dumps(result._reduce()), 1))
