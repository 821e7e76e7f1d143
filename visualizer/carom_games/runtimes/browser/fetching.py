"""Get what a page asks for: from the game's folder, from its dev server, or from another site."""

import ipaddress
import mimetypes
import urllib.error
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from carom.errors import CaromError
from carom_games.runtimes.browser.project import LARGEST_FILE, Project, is_hidden

_SECONDS = 8.0
_PASSED_ON = ("content-type", "location")
_TYPES = mimetypes.MimeTypes()
"""Python's own table. That of Windows may call a script plain text."""


class Response(NamedTuple):
    status: int
    """0 if nothing answered."""
    body: bytes = b""
    headers: dict[str, str] = {}
    cause: str = ""
    """Why it failed."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The page is sent the redirect, so that its next request is looked at too."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def is_on_this_machine(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def find_file(root: Path, address: str) -> Path | None:
    """Give the real path that an address stands for, unless that must not be served."""
    try:
        named = root / unquote(urlsplit(address).path).lstrip("/")
        file = (named / "index.html" if named.is_dir() else named).resolve()
        return None if is_hidden(named, root) or is_hidden(file, root) else file
    except (OSError, ValueError, RuntimeError):
        return None


def read_file(project: Project, address: str) -> Response:
    if (file := find_file(project.root, address)) is None:
        return Response(404, cause="Carom serves only the game's folder, and no dotfile")
    try:
        body = project.read(file)
    except (OSError, CaromError) as error:
        is_missing = not file.exists()
        return Response(
            404, cause=f"there is no such file in {project.root.name}" if is_missing else str(error)
        )
    kind = _TYPES.guess_type(file.name)[0] or "application/octet-stream"
    return Response(200, body, {"content-type": kind})


def download(address: str, accepts: str = "*/*") -> Response:
    """Ask with GET, and send no cookie and no referrer."""
    proxies = urllib.request.ProxyHandler({} if is_on_this_machine(address) else None)
    try:
        request = urllib.request.Request(
            address, headers={"Accept": accepts, "User-Agent": "Carom"}
        )
        try:
            answer = urllib.request.build_opener(proxies, _NoRedirects).open(
                request, None, _SECONDS
            )
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            headers = {name: answer.headers[name] for name in _PASSED_ON if name in answer.headers}
            cause = f"the server answered {answer.status}" if answer.status >= 400 else ""
            return Response(answer.status, answer.read(LARGEST_FILE), headers, cause)
    except (OSError, ValueError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        said = (getattr(reason, "strerror", "") or str(reason)).lower()
        return Response(0, cause=f"{urlsplit(address).netloc} cannot be reached ({said})")
