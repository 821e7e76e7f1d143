"""Long work on a thread, so that the window stays live."""

import threading
from collections.abc import Iterator

from carom import CaromError


class Background:
    """Runs a generator to its end. A number that it yields is its progress, from 0 to 1."""

    def __init__(self, work: Iterator[object]) -> None:
        self.progress = 0.0
        self.error: str | None = None
        self.cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def take_error(self) -> str | None:
        """Gives it once."""
        error, self.error = self.error, None
        return error

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _run(self, work: Iterator[object]) -> None:
        try:
            for progress in work:
                if isinstance(progress, float):
                    self.progress = progress
                if self.cancelled:
                    break
        except CaromError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "there was not enough memory"
        finally:
            getattr(work, "close", lambda: None)()
