"""Ctrl+C and requests to end, put off until nothing that was recorded can be lost."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_MOST_PUT_OFF = 2
_pending: list[int] = []


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def number_of(interrupt: KeyboardInterrupt) -> int:
    return interrupt.number if isinstance(interrupt, Interrupted) else signal.SIGINT


@contextlib.contextmanager
def interruptible(is_put_off: bool = False) -> Iterator[None]:
    """A request to end is taken as Ctrl+C is. If that `is_put_off`, it is raised by `check`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(number: int, frame: object) -> None:
        if not is_put_off or len(_pending) >= _MOST_PUT_OFF:
            raise Interrupted(number)
        _pending.append(number)

    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    heeded = [n for n in numbers if signal.getsignal(n) != signal.SIG_IGN]  # as under nohup
    before = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        _pending.clear()
        for number, handler in before.items():
            signal.signal(number, handler)


def check() -> None:
    if _pending and threading.current_thread() is threading.main_thread():
        number = _pending[0]
        _pending.clear()
        raise Interrupted(number)
