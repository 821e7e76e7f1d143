"""Answer a page's requests. No socket is opened: the browser asks through its pipe."""

import re
import threading
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from carom_games.protocol import HeldBack, Remark, Report
from carom_games.runtimes.browser.fetching import Response, download, read_file
from carom_games.runtimes.browser.preparing import Preparer
from carom_games.runtimes.browser.project import Project

FOLDER_ORIGIN = "http://game.localhost"
_MAY_LOAD = ("Script", "Stylesheet", "Image", "Font")
_PICTURE = re.compile(r"(?i)\.(png|jpe?g|gif|webp|svg|avif|bmp)$")

_from_elsewhere: dict[str, Response] = {}
"""Kept while Carom runs, so that every replay gets what the first run got."""


class Server:
    def __init__(
        self, project: Project, address: str, is_by_hand: bool, report: Callable[[Report], None]
    ) -> None:
        """With no `address`, the game is served from its folder."""
        self._project, self._is_by_hand, self._report = project, is_by_hand, report
        page = quote(project.page.relative_to(project.root).as_posix())
        self.address = address or f"{FOLDER_ORIGIN}/{page}"
        self.origin = "{0.scheme}://{0.netloc}".format(urlsplit(self.address))
        self.preparer = Preparer(project, self.origin, self._get, report)
        self.failures: dict[str, str] = {}
        """By address: why it could not be loaded."""
        self._texts: list[bytes] = []
        self._lock = threading.Lock()

    def is_own(self, address: str) -> bool:
        return address.startswith(self.origin + "/")

    def answer(self, address: str, method: str, kind: str, accepts: str) -> Response | None:
        """Give None to let the browser send it, as it may while a person plays.

        `kind` is the protocol's resource type, such as "Script".
        """
        is_ours = self.is_own(address) and (
            self.origin == FOLDER_ORIGIN or kind in ("Document", "Script")
        )
        if self._is_by_hand and not (is_ours and method == "GET"):
            return None if self.origin != FOLDER_ORIGIN or not is_ours else Response(405)
        if not (self._is_by_hand or self._may_load(address, method, kind)):
            if kind not in ("Media", "Other", "Manifest"):
                self._report(HeldBack(f"a request to {self._label(address, is_short=True)}"))
            self.failures[address] = "an unattended run loads only what the game's code spells out"
            return Response(0)
        response = self._get(address, accepts)
        if response.cause:
            self.failures[address] = response.cause
            # A script's is told of if the game then fails.
            if kind != "Script" and self.is_own(address) and self._project.find_mention(address):
                self._report(Remark(self.describe_failure(address)))
        with self._lock:
            self._texts.append(response.headers.get("location", "").encode())
            self._texts += [response.body] if kind in ("Document", "Script", "Stylesheet") else []
        if response.status != 200 or not self.is_own(address):
            return response
        return self.preparer.prepare(address, kind, response)

    def describe_failure(self, address: str) -> str:
        place, cause = self._project.find_mention(address), self.failures.get(address)
        said = f"{self._label(address)} could not be loaded" + f", at {place}" * bool(place)
        return f"{said}: {cause}" if cause else said

    def _label(self, address: str, is_short: bool = False) -> str:
        """Name it with no query, which may hold a score or a name."""
        parts = urlsplit(address)
        if self.is_own(address):
            return unquote(parts.path).lstrip("/") or self._project.page.name
        return parts.hostname or "" if is_short else f"{parts.scheme}://{parts.netloc}{parts.path}"

    def _get(self, address: str, accepts: str = "*/*") -> Response:
        if not self.is_own(address):
            if address not in _from_elsewhere:
                _from_elsewhere[address] = download(address, accepts)
            return _from_elsewhere[address]
        return (
            read_file(self._project, address)
            if self.origin == FOLDER_ORIGIN
            else download(address, accepts)
        )

    def _may_load(self, address: str, method: str, kind: str) -> bool:
        """A picture's address can carry a score, so one that was worked out is refused."""
        parts = urlsplit(address)
        if method != "GET" or parts.scheme not in ("http", "https") or kind == "Ping":
            return False
        if self.is_own(address):
            is_file = bool(PurePosixPath(parts.path).suffix) and not parts.query
            is_code = kind in ("Document", "Script", "Stylesheet")
            return self.origin == FOLDER_ORIGIN or is_file or is_code or self._is_spelt_out(address)
        is_picture = kind in ("XHR", "Fetch") and bool(_PICTURE.search(parts.path))
        return (kind in _MAY_LOAD or is_picture) and self._is_spelt_out(address)

    def _is_spelt_out(self, address: str) -> bool:
        """Look for its file's name and its query, in all the code that has been served."""
        parts = urlsplit(address)
        end = "/".join(parts.path.split("/")[-1 if parts.path[-1:] != "/" else -2 :])
        end += f"?{parts.query}" * bool(parts.query)
        ways = {way for text in (end, unquote(end)) for way in (text, text.replace("&", "&amp;"))}
        words = b"|".join(re.escape(way.encode(errors="replace")) for way in ways)
        pattern = re.compile(rb"""[/"'`(=](?:%b)(?:["'`)>#\s]|$)""" % words)
        with self._lock:
            return any(map(pattern.search, self._texts))
