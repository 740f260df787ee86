"""The failures that a user can cause. Each message names its cause and is shown without a traceback."""


class MoapyError(Exception):
    """A task, a file or a set-up that moapy cannot work with."""


class DataError(MoapyError):
    """A data file that cannot be read."""

    def __init__(self, path: object, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = str(path), line, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}" if self.line is None else f"{self.path}, line {self.line}: {self.cause}"


USER_ERRORS = (MoapyError, OSError, MemoryError)


def explain(error: BaseException) -> str:
    """Return the message to show for one of `USER_ERRORS`."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "the task needs more memory than this machine has"
    return str(error)


def shorten(text: str, length: int = 60) -> str:
    """Make a piece of a user's text fit to stand in a message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:length])
    return shown + "..." if len(text) > length else shown
