"""Browser games for the tests, and a site that stands for the rest of the web."""

import json
import re
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from helpers import ROOT
from watched_games import run, write


def copy_game(name):
    """Copy one of `browser/games` here, with any library from npm that its page loads."""
    shutil.copytree(ROOT / "tests/browser/games" / name, ".", dirs_exist_ok=True)
    for library in re.findall(r'"(node_modules/[^"]+)', Path("index.html").read_text()):
        Path(library).parent.mkdir(parents=True)
        shutil.copy(ROOT / library, library)
    for built in Path().glob("dist/*"):
        built.touch()
    return "index.html"


def page(script, markup=""):
    """Write a page whose script is `game.js`, and so begins on its line 1."""
    write(script, "game.js")
    return write(f'<!doctype html>{markup}\n<script src="game.js"></script>', "index.html")


def numbers_after(frames, file="index.html", **job):
    """Run it, and give its plain top-level numbers by name, with the capture."""
    capture, _ = run("auto", file, frames, **job)
    table = capture.tables["game:"]
    return dict(zip(table.info.columns, table.rows[0], strict=True)), capture


def faults_in(cli, *words):
    """Give the exit status of `carom check`, each fault with its lines, and what else was said."""
    status, out, err = cli("check", *words, "--json")
    assert out, err
    faults = [f for f in json.loads(out)["findings"] if f["severity"] == "fault"]
    for fault in faults:
        fault["places"] = [f"{line['file']}:{line['line']}" for line in fault.get("code", ())]
    return status, faults, " ".join(err.split())


@contextmanager
def other_site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(f"{self.command} {self.path}")
            body = site.files.get(self.path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", "text/html" if self.path == "/" else "text/javascript")
            self.end_headers()
            self.wfile.write((body or "").encode())

        do_POST = do_OPTIONS = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.files, site.asked, site.url = {}, [], f"http://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
