"""Real browsers, and a web server on loopback, for the page tests and the benchmarks."""

import contextlib
import http.server
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RUNTIME = Path(sys.prefix, "runtime")
"""Where `scripts/test` keeps its copy. The server has it at /runtime/."""
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_FIREFOX_ONLY_LOOPBACK = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
}
"""Playwright's own profile turns off updates, reports and safe browsing."""


def why_no_browser(program: str = "chromium") -> str:
    if not shutil.which(program):
        return f"{program} is not installed"
    return "" if (RUNTIME / "pyodide-lock.json").exists() else f"{RUNTIME} has no runtime"


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [_ONLY_LOOPBACK, "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def firefox(downloads: Path | None = None) -> Iterator[Any]:
    """Start Debian's Firefox, which Playwright drives through WebDriver BiDi."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=shutil.which("firefox-esr"),
            downloads_path=downloads,
            firefox_user_prefs=_FIREFOX_ONLY_LOOPBACK,
            # Without this, a release of Firefox ignores `services.settings.server`.
            env=os.environ | {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        )
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def serving(folder: Path, headers: dict[str, str] | None = None) -> Iterator[tuple[str, list[str]]]:
    """Gives its address, and the list of the paths that have been asked for.

    Like the strictest servers, it names no type for the runtime's files, and lets no browser guess.
    """
    asked: list[str] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        extensions_map = dict.fromkeys((".mjs", ".wasm", ".whl"), "application/octet-stream")

        def translate_path(self, path: str) -> str:
            asked.append(path)
            self.directory = str(RUNTIME.parent if path.startswith("/runtime/") else folder)
            return super().translate_path(path)

        def end_headers(self) -> None:
            self.send_header("Cache-Control", "no-store")  # so that each load is counted
            self.send_header("X-Content-Type-Options", "nosniff")
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

        def log_message(self, *_: Any) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a page that closes drops its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def middle(element: Any) -> tuple[float, float]:
    element.wait_for()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settle(figure: Any, seconds: float = 120) -> None:
    """Wait until Python has answered all that this `.carom` element has sent."""
    figure.page.wait_for_timeout(50)
    figure.and_(figure.page.locator(":not([data-busy])")).wait_for(timeout=seconds * 1000)
