"""A web server on loopback that holds Python's download half way, until a test says what next."""

import contextlib
import http.server
import threading
from pathlib import Path

from tools.browser import RUNTIME


class Line:
    """The reader's connection. It starts out held."""

    address = ""

    def __init__(self):
        self.is_cut, self.goes_on, self.is_half_way = False, threading.Event(), threading.Event()

    def hold(self):
        self.is_cut = False
        self.goes_on.clear()
        self.is_half_way.clear()

    def open(self):
        self.is_cut = False
        self.goes_on.set()

    def cut(self):
        self.is_cut = True
        self.goes_on.set()


@contextlib.contextmanager
def serving_slowly(folder):
    line = Line()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            root = RUNTIME.parent if self.path.startswith("/runtime/") else Path(folder)
            data = (root / self.path[1:]).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Content-Type", "text/html" if ".html" in self.path else "text/plain")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            half = len(data) // 2
            self.wfile.write(data[:half])
            if self.path.endswith(".wasm"):
                line.is_half_way.set()
                line.goes_on.wait()
                if line.is_cut:
                    return
            self.wfile.write(data[half:])

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a page that gives up drops its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        line.address = f"http://127.0.0.1:{server.server_port}"
        try:
            yield line
        finally:
            line.cut()
            server.shutdown()
