"""Who wants to know that code is about to be compiled, which takes long enough to tell the user."""

from collections.abc import Callable

compile_notices: list[Callable[[], None]] = []
