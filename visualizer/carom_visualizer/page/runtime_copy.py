"""Gather a copy of the Python that pages load, for an author to host.

Where npm and pip are installed, the files come through them, and so from the mirror that this
computer is set up to use. Otherwise they come from the address that pages load by default.
"""

import gzip
import hashlib
import importlib.util
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any

from carom import CaromError
from carom.files import backups, disk
from carom_visualizer.page.document import PUBLIC_RUNTIME, PYODIDE_VERSION

LOCK = "pyodide-lock.json"
LOCK_CHECKSUM = "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010"
"""Of Pyodide's own list of packages, which holds the checksum of each."""
CHECKSUMS = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
WHEELS = {"numpy": "2.6.0", "msgspec": "0.23.0"}
"""What pip is asked for. It has no wheels for the browser of the versions in Pyodide's list."""
_SILENT_SECONDS = 30


def is_gathered(folder: Path) -> bool:
    """Tell whether the folder has every file that a page loads, unchanged."""
    try:
        wanted = _checksums(json.loads((folder / LOCK).read_bytes()))
        return all(_checksum((folder / name).read_bytes()) == wanted[name] for name in wanted)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def gather(folder: Path, warn: backups.Warn) -> Iterator[float]:
    """Yield the fraction that is done. No file is written until all have come and are checked."""
    with disk.naming(folder):
        if folder.is_file():
            raise CaromError("this is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
    files: dict[str, bytes] = {}
    npm = importlib.util.find_spec("pip") and shutil.which("npm")
    for name, data in _from_npm_and_pip(npm) if npm else _from_public_address():
        files[name] = data
        yield len(files) / (len(CHECKSUMS) + len(WHEELS) + 1)
    # The list goes last, so that a page is never sent to a file that is not there yet.
    for name in sorted(files, key=lambda name: name == LOCK):
        backups.write(folder / name, files[name], warn)


def _from_public_address() -> Iterator[tuple[str, bytes]]:
    lock = json.loads(_checked(LOCK, _download(LOCK), LOCK_CHECKSUM))
    for name, checksum in _checksums(lock).items():
        yield name, _checked(name, _download(name), checksum)
    yield LOCK, _short_list(lock)


def _download(name: str) -> bytes:
    headers = {"User-Agent": "Carom", "Accept-Encoding": "gzip"}
    request = urllib.request.Request(PUBLIC_RUNTIME + name, headers=headers)
    try:
        with urllib.request.urlopen(request, timeout=_SILENT_SECONDS) as answer:
            data: bytes = answer.read()
            return gzip.decompress(data) if answer.headers["Content-Encoding"] == "gzip" else data
    except (OSError, HTTPException, EOFError, zlib.error) as error:
        cause = getattr(error, "reason", error) if isinstance(error, OSError) else "cut short"
        raise CaromError(
            f"{request.full_url} could not be fetched: {getattr(cause, 'strerror', '') or cause}. "
            "Is this computer online?"
        ) from None


def _from_npm_and_pip(npm: str) -> Iterator[tuple[str, bytes]]:
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        pack = (npm, "pack", "--loglevel=error", f"pyodide@{PYODIDE_VERSION}")
        _run(work, "npm could not fetch Pyodide", *pack)
        with tarfile.open(next(work.glob("*.tgz"))) as archive:
            members = {one.name: archive.extractfile(one) for one in archive}
            files = {Path(name).name: file.read() for name, file in members.items() if file}
        lock = json.loads(_checked(LOCK, files.get(LOCK, b""), LOCK_CHECKSUM))
        for name, checksum in CHECKSUMS.items():
            yield name, _checked(name, files.get(name, b""), checksum)
        _run(
            work,
            "pip could not fetch numpy and msgspec",
            *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
            *("--no-deps", "--only-binary", ":all:"),
            *("--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32"),
            *("--python-version", lock["info"]["python"].rpartition(".")[0]),
            *(f"{name}=={version}" for name, version in WHEELS.items()),
        )
        for name, version in WHEELS.items():
            wheel = next(work.glob(f"{name}-*.whl"))
            data = wheel.read_bytes()
            entry = {"version": version, "file_name": wheel.name, "sha256": _checksum(data)}
            lock["packages"][name] |= entry
            yield wheel.name, data
    yield LOCK, _short_list(lock)


def _run(folder: Path, failure: str, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CaromError(f"{failure}. Is this computer online?\n{done.stderr.strip()[-800:]}")


def _checksums(lock: dict[str, Any]) -> dict[str, str]:
    wheels = (lock["packages"][name] for name in WHEELS)
    return CHECKSUMS | {wheel["file_name"]: wheel["sha256"] for wheel in wheels}


def _short_list(lock: dict[str, Any]) -> bytes:
    packages = {name: lock["packages"][name] for name in WHEELS}
    info = lock["info"] | {"version": PYODIDE_VERSION}
    return json.dumps({"info": info, "packages": packages}, indent=1).encode()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _checked(name: str, data: bytes, checksum: str) -> bytes:
    if _checksum(data) != checksum:
        raise CaromError(
            f"{name} came with the wrong checksum, so nothing was written. "
            "Does this network show a login page, or change downloads?"
        )
    return data
