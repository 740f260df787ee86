"""Ending in good order when `timeout`, a batch scheduler or a closed terminal asks for it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 15


class Terminated(KeyboardInterrupt):
    """Whatever cleans up after Ctrl-C does so after this too."""


@contextmanager
def cleaning_up_on_termination() -> Iterator[None]:
    """Unwind the block before the signal ends the process. A signal that the program handles is left to it."""
    in_charge = threading.current_thread() is threading.main_thread()
    taken = [number for number in SIGNALS if in_charge and signal.getsignal(number) == signal.SIG_DFL]
    received: list[int] = []

    def give_back() -> None:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)

    def unwind(number: int, frame: object) -> None:
        if received:  # `timeout` signals the process and then its whole group
            return
        received.append(number)
        # Python drops an exception that is raised in a finaliser or a callback, so the end must not depend on it.
        deadline = threading.Timer(_GRACE_SECONDS, signal.raise_signal, [getattr(signal, "SIGKILL", signal.SIGABRT)])
        deadline.daemon = True
        deadline.start()
        raise Terminated

    for number in taken:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        give_back()
        for number in received:
            signal.raise_signal(number)
