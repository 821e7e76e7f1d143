"""Check what the user has named as a browser game: a page, or a dev server's address."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from carom.errors import CaromError
from carom.files import disk
from carom_games.game import Game
from carom_games.runtimes.browser.chromium import find_browser
from carom_games.runtimes.browser.fetching import download, find_file, is_on_this_machine
from carom_games.runtimes.browser.project import LARGEST_FILE, as_utf8
from carom_games.runtimes.browser.runtime import BrowserRuntime
from carom_games.runtimes.browser.syntax.hints import check_hint

_PAGE_FOLDERS = (".", "public", "src", "dist")
_CODE = re.compile(rb"<script|\son\w+\s*=", re.IGNORECASE)


def find_browser_game(
    typed: str,
    served: Path | None,
    args: Sequence[str],
    browser: str | None,
    hints: Mapping[str, str],
) -> Game:
    """`served` is the project's folder, if an address was typed."""
    if args:
        raise CaromError(f"{args[0]}: a browser game takes no arguments")
    address = _check_address(typed) if served else ""
    page = _find_page(address, served) if served else Path(os.path.abspath(typed))
    with disk.naming(typed):
        markup = as_utf8(disk.read_bytes(page, LARGEST_FILE, "page"))
    if not served and not _CODE.search(markup):
        raise CaromError(
            f"{typed} has no script, so it runs no game. Name the page that loads your code, "
            "or its dev server's address"
        )
    given = {role: check_hint(role, text) for role, text in hints.items()}
    runtime = BrowserRuntime(find_browser(browser))
    return Game(page, served or Path.cwd(), typed, runtime, hints=given, address=address)


def _check_address(typed: str) -> str:
    address = typed if "://" in typed else f"http://{typed}"
    if not is_on_this_machine(address):
        raise CaromError(
            f"{typed}: an address must be on this machine, as http://localhost:5173 is. "
            "For a game on another site, name a copy of its page"
        )
    parts = urlsplit(address)
    address = parts._replace(
        netloc=parts.netloc.lower(), path=parts.path or "/", fragment=""
    ).geturl()
    if cause := download(address, "text/html").cause:
        raise CaromError(f"{typed}: {cause}. Start its dev server first")
    return address


def _find_page(address: str, folder: Path) -> Path:
    """Find the file that a dev server makes its page from. The address may begin with a base."""
    steps = urlsplit(address).path.split("/")
    for path in ("/".join(steps[n:]) for n in range(len(steps) + 1)):
        for top in (folder.resolve() / name for name in _PAGE_FOLDERS):
            if (file := find_file(top, f"/{path.lstrip('/')}")) and file.is_file():
                return file
    raise CaromError(
        f"{address}: its page is not in {folder}. Run Carom in the project's folder, "
        "so that it can read your code"
    )
