"""Find an installed Chrome, Edge or Chromium, and start it with a profile of its own."""

import atexit
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from carom.errors import CaromError
from carom.files import disk
from carom.plugin.process_group import ProcessGroup
from carom_games.runtimes.browser.devtools import DevTools, Gone
from carom_games.runtimes.scratch import Scratch

_COMMANDS = """google-chrome google-chrome-stable chromium chromium-browser microsoft-edge
microsoft-edge-stable chrome msedge"""
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_ON_WINDOWS = ("Google/Chrome", "Microsoft/Edge", "Chromium")
_OPTIONS = """--remote-debugging-pipe --no-first-run --no-default-browser-check --hide-scrollbars
--disable-background-networking --disable-component-update --disable-sync --disable-extensions
--disable-default-apps --disable-breakpad --disable-quic --password-store=basic --use-mock-keychain
--disable-features=Translate,MediaRouter,OptimizationHints,BackForwardCache"""
_UNATTENDED = """--headless --mute-audio --disable-gpu --enable-unsafe-swiftshader --no-pings
--disable-background-timer-throttling --disable-renderer-backgrounding --no-startup-window
--disable-backgrounding-occluded-windows --disable-ipc-flooding-protection --no-proxy-server
--autoplay-policy=no-user-gesture-required"""
_NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
"""It fails for numeric addresses too. All that an unattended page gets, Carom hands it."""
_SECONDS_TO_START = 30.0
_HEAD_START = 0.2
"""Seconds for a page to load, before the next one takes a core."""


def find_browser(named: str | None = None) -> str:
    if named:
        path = Path(named).expanduser()
        inside = path / "Contents" / "MacOS" / path.stem
        if found := shutil.which(inside if path.suffix == ".app" else path):
            return os.path.abspath(found)
        raise CaromError(f"--browser {named}: there is no such program")
    if found := next(filter(None, map(shutil.which, _usual_places())), None):
        return os.path.abspath(found)
    raise CaromError(
        "a browser game needs Chrome, Edge or Chromium, and none was found. Install one (on Debian "
        "or Ubuntu: sudo apt install chromium), or name it with --browser PATH"
    )


def _usual_places() -> list[str]:
    bundles = (f"{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS)
    programs = (
        f"{name}/Application/{'msedge' if 'Edge' in name else 'chrome'}.exe" for name in _ON_WINDOWS
    )
    homes = [os.getenv(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    return [
        *_COMMANDS.split(),
        *(os.path.expanduser(f"{top}/Applications/{app}") for app in bundles for top in ("", "~")),
        *(os.path.join(home, program) for program in programs for home in homes if home),
    ]


class Page(NamedTuple):
    session: str
    context: str
    """Empty for the window that a person plays in."""


class Browser:
    """It is told what to do through a pair of pipes, so it opens no port."""

    def __init__(self, program: str, is_shown: bool) -> None:
        with disk.naming("cannot make a temporary folder"):
            self._scratch = Scratch()
        folder, self._is_shown = self._scratch.folder, is_shown
        self._spare: Future[Page | None] | None = None
        self._lock = threading.Lock()
        options = [*_OPTIONS.split(), f"--user-data-dir={folder / 'profile'}"]
        if is_shown:
            options += ["--app=data:text/html,", "--window-size=1100,900"]
        else:
            options += [*_UNATTENDED.split(), _NO_NETWORK]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # it refuses to start otherwise
            options.append("--no-sandbox")
        (its_input, requests), (answers, its_output) = os.pipe(), os.pipe()
        self.tools, self._group = DevTools(requests, answers), None
        atexit.register(self.close)
        try:
            try:
                self._group = _start([program, *options], its_input, its_output, folder)
            finally:
                os.close(its_input)
                os.close(its_output)
            self.tools.call("Browser.getVersion", seconds=_SECONDS_TO_START)
        except (OSError, Gone) as error:
            said = (folder / "errors").read_text(errors="replace").strip().rpartition("\n")[2]
            self.close()
            cause = (
                getattr(error, "strerror", "") or said.rpartition("] ")[2] or "it did not answer"
            )
            raise CaromError(
                f"cannot start {program}: {cause.rstrip('.')}. Carom needs Chrome, Edge or "
                "Chromium; name one with --browser PATH"
            ) from None

    def open_page(self) -> Page:
        """Give its window; or unattended, a blank page. The next is opened while this one runs."""
        if self._is_shown:
            return self._attach(self._find_window(), "")
        with self._lock:
            spare, self._spare = self._spare, Future()
            threading.Thread(target=self._open_spare, args=[self._spare], daemon=True).start()
        return (spare and spare.result()) or self._open_apart()

    def _open_spare(self, spare: "Future[Page | None]") -> None:
        page = None
        with suppress(Gone):
            time.sleep(_HEAD_START)
            page = self._open_apart()
        spare.set_result(page)

    def _open_apart(self) -> Page:
        """Open one with storage and cookies of its own, in a process of its own."""
        context = self.tools.call("Target.createBrowserContext")["browserContextId"]
        self.tools.send("Browser.setDownloadBehavior", behavior="deny", browserContextId=context)
        place = {"url": "about:blank", "browserContextId": context}
        return self._attach(self.tools.call("Target.createTarget", **place)["targetId"], context)

    def _attach(self, target: str, context: str) -> Page:
        session = self.tools.call("Target.attachToTarget", targetId=target, flatten=True)
        return Page(session["sessionId"], context)

    def _find_window(self) -> str:
        deadline = time.monotonic() + _SECONDS_TO_START
        while time.monotonic() < deadline:
            for target in self.tools.call("Target.getTargets")["targetInfos"]:
                if target["type"] == "page":
                    return str(target["targetId"])
            time.sleep(0.05)
        raise Gone("the browser opened no window")

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._group:
            self._group.kill()
        self.tools.close()
        self._scratch.remove()


def _start(command: list[str], reads: int, writes: int, folder: Path) -> ProcessGroup:
    with (folder / "errors").open("wb") as errors:
        if sys.platform == "win32":
            import msvcrt

            handles = [msvcrt.get_osfhandle(pipe) for pipe in (reads, writes)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            return ProcessGroup(
                [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
                stdin=subprocess.DEVNULL,
                stdout=errors,
                stderr=errors,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            )
        # It wants the pipes as files 3 and 4.
        shell = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command]
        # It leaves a socket in its temporary folder, and refuses to start if that path is long.
        place = {"cwd": folder, "env": os.environ | {"TMPDIR": "."}}
        return ProcessGroup(shell, stdin=reads, stdout=writes, stderr=errors, **place)


_unattended: dict[str, Browser] = {}
_lock = threading.Lock()


def share_browser(program: str) -> Browser:
    """Give the one that all unattended runs use, since it takes a second to start."""
    with _lock:
        if program in _unattended and _unattended[program].tools.is_gone:
            _unattended.pop(program).close()
        if program not in _unattended:
            _unattended[program] = Browser(program, is_shown=False)
        return _unattended[program]
