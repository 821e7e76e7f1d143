"""asyncio's loop keeps the game's time, so that `asyncio.sleep` is taped, or takes none."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from ..clock import real_time
from ..rewind.savers import CannotRewind, Undo
from ..session import Session


def adapt(session: Session, module: Any) -> None:
    clock, loop = session.clock, module.BaseEventLoop
    run_once = loop._run_once

    def now(self: Any) -> float:
        is_games = clock.is_games_thread()
        return clock.read("asyncio", real_time, 1000.0) if is_games else real_time()

    def select(real: Any, timeout: float | None = None) -> Any:
        if timeout is None or not clock.is_games_thread():
            return real(timeout)
        clock.wait(timeout)
        return real(0)

    def running(self: Any) -> None:
        selector = self._selector
        if "select" not in vars(selector):
            selector.select = partial(select, selector.select)
        run_once(self)

    def refuse_other_tasks() -> None:
        asyncio = sys.modules["asyncio"]
        if asyncio._get_running_loop() and len(asyncio.all_tasks()) > 1:
            raise CannotRewind("it runs several asyncio tasks")

    def save() -> Undo:
        refuse_other_tasks()
        return refuse_other_tasks

    session.rewinder.add_parts(save)
    loop.time = now
    if not session.by_hand:
        loop._run_once = running
