"""Run a game in a tab under the agent, and carry the protocol's messages to and from it."""

import base64
import queue
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from carom.errors import CaromError
from carom_games import protocol
from carom_games.game import Game, Output
from carom_games.protocol import Job, Report, Request
from carom_games.runtimes.browser.agent_code import agent_code
from carom_games.runtimes.browser.chromium import Browser, share_browser
from carom_games.runtimes.browser.devtools import CLOSED, Fields
from carom_games.runtimes.browser.fetching import Response
from carom_games.runtimes.browser.keys import KEYS
from carom_games.runtimes.browser.project import Project
from carom_games.runtimes.browser.serving import Server
from carom_games.runtimes.browser.syntax.hints import as_code

_USUAL_VIEW = (1280, 900, 1)
_UNLOADED = "a script could not be loaded"
_decode, _encode = msgspec.json.Decoder(list[Report]).decode, msgspec.json.Encoder().encode


class _FirstInput(msgspec.Struct):
    view: tuple[int, int, float] = _USUAL_VIEW


class Tab:
    """A `Connection`."""

    def __init__(self, game: Game, job: Job, project: Project, program: str) -> None:
        self.exit_status: int | None = None
        self._project, self._is_by_hand = project, job.mode == "hand"
        self._inbox: queue.SimpleQueue[str | Report | Exception | None] = queue.SimpleQueue()
        """What the agent sent, what the runtime adds, and None when the page has gone."""
        self._server = Server(project, game.address, self._is_by_hand, self._inbox.put)
        self._unsent: list[bytes] | None = []
        """Lines that wait for the page. It is None while the page can take them."""
        self._frames, self._hang, self._unloaded = 0, "", list[str]()
        self._status: int | None = None
        self._context = self._session = ""
        code = agent_code(_encode(_job_for_agent(game, job, project)))
        self._browser = Browser(program, True) if self._is_by_hand else share_browser(program)
        self._tools = self._browser.tools
        try:
            self._open(code, job)
        except BaseException:
            self.close()
            raise

    def _open(self, code: str, job: Job) -> None:
        tools = self._tools
        self._session, self._context = self._browser.open_page()
        tools.listeners[self._session] = self._on_event
        if not self._is_by_hand:
            self._tell("Emulation.setFocusEmulationEnabled", enabled=True)
            with suppress(msgspec.DecodeError):
                self._resize(
                    *msgspec.json.decode(b"".join(job.tape[:1]) or b"{}", type=_FirstInput).view
                )
        own = f"{self._server.origin}/*" if self._is_by_hand else "*"
        self._tell("Fetch.enable", patterns=[{"urlPattern": own}])
        self._tell("Page.enable")
        self._tell("Runtime.enable")
        self._tell("Page.setBypassCSP", enabled=True)  # the probes use `eval`
        self._tell("Runtime.addBinding", name="$caromSend")
        tools.call("Page.addScriptToEvaluateOnNewDocument", self._session, source=code)
        self._tell("Page.navigate", url=self._server.address)

    def _tell(self, method: str, **fields: Any) -> None:
        self._tools.send(method, self._session, **fields)

    def _resize(self, width: int, height: int, ratio: float) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": ratio}
        self._tell("Emulation.setDeviceMetricsOverride", **size, mobile=False)

    # On the browser's thread

    def _on_event(self, name: str, fields: Fields) -> None:
        if name == "Runtime.bindingCalled":
            self._inbox.put(fields["payload"])
        elif name == "Fetch.requestPaused":
            threading.Thread(target=self._serve, args=[fields], daemon=True).start()
        elif name == "Page.javascriptDialogOpening" and not self._is_by_hand:
            self._tell("Page.handleJavaScriptDialog", accept=True)
        elif name == "Inspector.targetCrashed":
            self._inbox.put(
                protocol.Ended("crash", self._frames, "its tab ran out of memory, or crashed")
            )
        elif name == CLOSED:
            self._inbox.put(None)

    def _serve(self, paused: Fields) -> None:
        request, which, kind = (
            paused["request"],
            {"requestId": paused["requestId"]},
            paused["resourceType"],
        )
        address, accepts = request["url"], request["headers"].get("Accept", "*/*")
        try:
            response = self._server.answer(address, request["method"], kind, accepts)
            if (
                response
                and response.cause
                and kind == "Document"
                and address == self._server.address
            ):
                raise CaromError(f"{address}: {response.cause}. Is its dev server running?")
        except Exception as error:  # it is raised again where the game is waited for
            self._inbox.put(error)
            response = Response(0)
        if response is None:
            self._tell("Fetch.continueRequest", **which)
        elif response.status:
            headers = response.headers | (
                {} if self._server.is_own(address) else {"access-control-allow-origin": "*"}
            )
            self._tell(
                "Fetch.fulfillRequest",
                **which,
                responseCode=response.status,
                responseHeaders=[{"name": name, "value": text} for name, text in headers.items()],
                body=base64.b64encode(response.body).decode(),
            )
        else:
            self._tell("Fetch.failRequest", **which, errorReason="Failed")

    # The connection

    def send(self, requests: Sequence[Request]) -> None:
        self._send_line(_encode(requests))

    def _send_line(self, line: bytes) -> None:
        if self._unsent is None:
            self._tell(
                "Runtime.evaluate",
                expression=f"$c.receive({_encode(line.decode()).decode()})",
                silent=True,
            )
        else:
            self._unsent.append(line)

    def receive(self, seconds: float) -> list[Report]:
        reports: list[Report] = []
        if self._status is not None:
            self.exit_status = self._status
            return reports
        with suppress(queue.Empty):
            reports += self._take(self._inbox.get(timeout=seconds))
            while self._status is None:
                reports += self._take(self._inbox.get_nowait())
        return reports

    def _take(self, message: str | Report | Exception | None) -> list[Report]:
        if isinstance(message, Exception):
            raise message
        if message is None:
            message = protocol.Ended(
                "closed" if self._is_by_hand else "crash",
                self._frames,
                "" if self._is_by_hand else "its browser has closed",
            )
        if isinstance(message, str) and message.startswith("{"):
            self._take_note(msgspec.json.decode(message))
            return []
        reports = _decode(message) if isinstance(message, str) else [message]
        for n, report in enumerate(reports):
            if isinstance(report, protocol.Frame):
                self._frames = report.number + 1
            elif isinstance(report, protocol.Ended):
                self._status = int(report.reason == "crash")
                reports[n] = msgspec.structs.replace(report, detail=self._explain(report))
        return reports

    def _take_note(self, note: Fields) -> None:
        if "isReady" in note:
            lines, self._unsent = self._unsent or [], None
            for line in lines:
                self._send_line(line)
        elif "leaves" in note:
            self._unsent = []
        elif "view" in note:
            self._resize(*note["view"])
        elif "stuck" in note:
            self._hang = note["stuck"]
        elif "unloaded" in note:
            self._unloaded.append(note["unloaded"])
        elif "used" in note:
            said = f"the page uses {note['used']}, and Carom does not see what happens in that"
            self._inbox.put(protocol.Remark(said))
        else:
            raise CaromError(f"Carom cannot watch this page: {note['failure']}")

    def _explain(self, ended: protocol.Ended) -> str:
        """A script that is missing is the likely cause of a crash."""
        if ended.reason != "crash" or not self._unloaded:
            return ended.detail
        failures = self._server.failures
        # A module fails as a whole when one of its imports does.
        imports = [address for address in failures if re.search(r"\.m?js\b|/\w+$", address)]
        address = next((a for a in (*self._unloaded, *imports) if a in failures), self._unloaded[0])
        said = self._server.describe_failure(address)
        return said if ended.detail == _UNLOADED else f"{ended.detail}. Before that, {said}"

    @property
    def output(self) -> Output:
        return Output()

    def find_hang(self) -> str:
        return self._hang

    def ask_to_end(self, signal_number: int) -> None:
        self._browser.close()
        self._status = -signal_number

    def kill(self) -> None:
        self._tools.listeners.pop(self._session, None)
        self._status = self._status if self._status is not None else -9
        if self._is_by_hand:
            self._browser.close()
        elif self._context:
            self._tools.send("Target.disposeBrowserContext", browserContextId=self._context)
            self._context = ""

    def close(self) -> None:
        self.kill()


def _job_for_agent(game: Game, job: Job, project: Project) -> Fields:
    fields: Fields = msgspec.to_builtins(msgspec.structs.replace(job, tape=()))
    return fields | {
        # A tape may come from anyone. As text, it cannot be taken for code.
        "tape": [frame.decode(errors="replace") for frame in job.tape],
        "hints": {role: as_code(role, text) for role, text in game.hints.items()},
        "keys": {name: key._asdict() for name, key in KEYS.items()},
        "quoted_words": project.quoted_words,
        "private_members": project.private_members,
        "reads_pixels": "getImageData" in project.text or "loadPixels" in project.text,
    }
