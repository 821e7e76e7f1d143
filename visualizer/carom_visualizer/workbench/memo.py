"""Keep a function's last result. Its arguments are the key, so no key is kept by hand."""

from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Memo(Generic[_Arguments, _Result]):
    """Unlike `lru_cache`, it compares its arguments and does not hash them."""

    def __init__(self, function: Callable[_Arguments, _Result]) -> None:
        self._function = function
        self._last: tuple[object, _Result] | None = None

    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        if self._last is None or self._last[0] != (args, kwargs):
            self._last = (args, kwargs), self._function(*args, **kwargs)
        return self._last[1]
