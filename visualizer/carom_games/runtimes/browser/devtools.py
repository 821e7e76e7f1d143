"""Speak Chromium's DevTools protocol over a pair of pipes, from any thread."""

import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import msgspec

from carom.errors import CaromError

Fields = dict[str, Any]
Listener = Callable[[str, Fields], None]
"""It is given each event's name and fields, on the reading thread. So it must not wait."""
CLOSED = "Target.detachedFromTarget"
"""A listener gets this when its page, or the whole browser, has gone."""


class Gone(CaromError):
    """The browser has gone, or has refused a call."""


class DevTools:
    def __init__(self, requests: int, answers: int) -> None:
        self._requests, self._lock = open(requests, "wb"), threading.Lock()  # noqa: SIM115
        self._numbers, self._calls = itertools.count(1), dict[int, Future[Fields]]()
        self.listeners: dict[str, Listener] = {}
        """By the id of a page's session."""
        self.is_gone = False
        threading.Thread(target=self._read, args=[answers], daemon=True).start()

    def send(self, method: str, session: str = "", number: int = 0, **fields: Any) -> None:
        """Call a method, and do not wait."""
        message = {"id": number or next(self._numbers), "method": method, "params": fields}
        data = msgspec.json.encode(message | {"sessionId": session} if session else message)
        with self._lock, suppress(OSError, ValueError):
            self._requests.write(data + b"\0")
            self._requests.flush()

    def call(self, method: str, session: str = "", seconds: float = 30, **fields: Any) -> Fields:
        answer = self._calls[number := next(self._numbers)] = Future()
        self.send(method, session, number, **fields)
        try:
            message = {} if self.is_gone else answer.result(seconds)
        except TimeoutError:
            message = {"error": {"message": f"no answer in {seconds:g} s"}}
        finally:
            del self._calls[number]
        if "result" not in message:
            cause = message.get("error", {}).get("message", "it has closed")
            raise Gone(f"the browser failed at {method}: {cause}")
        return dict(message["result"])

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._requests.close()

    def _read(self, pipe: int) -> None:
        unended = bytearray()
        with suppress(OSError):
            while chunk := os.read(pipe, 1 << 18):
                unended += chunk
                if b"\0" in chunk:
                    *messages, unended = unended.split(b"\0")
                    for message in messages:
                        self._take(message)
        os.close(pipe)
        self.is_gone = True
        for answer in list(self._calls.values()):
            if not answer.done():
                answer.set_result({})
        for listener in list(self.listeners.values()):
            listener(CLOSED, {})

    def _take(self, data: bytearray) -> None:
        try:
            message = msgspec.json.decode(data)
        except msgspec.DecodeError:  # half of a character, in a text of the page's
            return
        fields = message.get("params", {})
        if answer := self._calls.get(message.get("id")):
            answer.set_result(message)
        elif listener := self.listeners.get(message.get("sessionId") or fields.get("sessionId")):
            listener(message.get("method", ""), fields)
