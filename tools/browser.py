"""A real Chromium, and a web server on loopback, for the page tests and the benchmarks."""

import contextlib
import http.server
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RUNTIME = Path(sys.prefix, "runtime")
"""Where `scripts/test` keeps its copy. The server has it at /runtime/."""
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def why_no_browser() -> str:
    if not shutil.which("chromium"):
        return "chromium is not installed"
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
def serving(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Gives its address, and the list of the paths that have been asked for."""
    asked: list[str] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            asked.append(path)
            self.directory = str(RUNTIME.parent if path.startswith("/runtime/") else folder)
            return super().translate_path(path)

        def end_headers(self) -> None:
            self.send_header("Cache-Control", "no-store")  # so that each load is counted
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
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settle(figure: Any, seconds: float = 120) -> None:
    """Wait until Python has answered all that this `.carom` element has sent."""
    figure.page.wait_for_timeout(50)
    figure.and_(figure.page.locator(":not([data-busy])")).wait_for(timeout=seconds * 1000)
