"""Does the tasks of a page's worker.js in an ordinary Python, with a line of JSON for each.

Run it in an empty folder. All of Carom that it sees is what the page sends.
"""

import base64
import bz2
import importlib
import json
import sys
from pathlib import Path


def load(_folder):
    sys.path.append(str(Path.cwd()))


def unpack(packed):
    for name, text in json.loads(bz2.decompress(base64.b64decode(packed))).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    importlib.invalidate_caches()


def respond(message):
    return importlib.import_module("carom_visualizer.page.host").respond(message)


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        asked = json.loads(line)
        result = {"load": load, "unpack": unpack, "respond": respond}[asked["task"]](asked["value"])
        print(json.dumps({"id": asked["id"], "result": result}), file=answers, flush=True)
