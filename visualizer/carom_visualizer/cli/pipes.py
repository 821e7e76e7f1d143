"""Output to a pipe whose reader has ended, as in `carom run level | head`."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO


class _Pipe:
    """Discards what can no longer be written, so that a command ends with its usual status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_closed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._discard_from_now(error)
            return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)
            if self._is_closed:
                break

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard_from_now(error)

    def _discard_from_now(self, error: OSError) -> None:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives EINVAL
            raise error
        self._is_closed = True
        # Python flushes the stream once more at exit, and that must not fail either.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())


@contextlib.contextmanager
def ignoring_closed_pipes() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for stream, redirect in (
            (sys.stdout, contextlib.redirect_stdout),
            (sys.stderr, contextlib.redirect_stderr),
        ):
            if stream is not None and not stream.isatty():
                pipe: Any = _Pipe(stream)
                stack.enter_context(redirect(pipe))
                stack.callback(pipe.flush)
        yield
