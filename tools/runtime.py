"""Gather a copy of the Python that pages load, to host oneself: `scripts/runtime FOLDER`.

Pyodide comes from npm, and the two wheels from pip, each as it is set up on this machine.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from carom import CaromError
from carom.files import disk
from carom_visualizer.page.document import PYODIDE_VERSION

_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = "pyodide-lock.json"
_WHEELS = {"numpy": "2.6.0rc1", "msgspec": "0.23.0"}
"""The first numpy with a wheel for the browser is a pre-release."""


def is_gathered(folder: Path) -> bool:
    wheels = all(any(folder.glob(f"{name}-{version}-*")) for name, version in _WHEELS.items())
    return wheels and (folder / _LOCK).exists() and PYODIDE_VERSION in (folder / _LOCK).read_text()


def gather(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        _run(work, "npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}")
        with tarfile.open(next(work.glob("pyodide-*.tgz"))) as archive:
            members = {name: archive.extractfile(f"package/{name}") for name in (*_FILES, _LOCK)}
            files = {name: member.read() for name, member in members.items() if member}
        lock = json.loads(files.pop(_LOCK))
        info = lock["info"]
        _run(
            work,
            *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"),
            *("--only-binary", ":all:", "--platform", f"pyemscripten_{info['abi_version']}_wasm32"),
            *("--python-version", info["python"].rpartition(".")[0]),
            *(f"{name}=={version}" for name, version in _WHEELS.items()),
        )
        packages = {}
        for name, version in _WHEELS.items():
            wheel = next(work.glob(f"{name}-*.whl"))
            files[wheel.name] = wheel.read_bytes()
            digest = hashlib.sha256(files[wheel.name]).hexdigest()
            ours = {"version": version, "file_name": wheel.name, "sha256": digest, "depends": []}
            packages[name] = lock["packages"][name] | ours
    # The list of packages goes last, since it marks the copy as whole.
    lock = {"info": info | {"version": PYODIDE_VERSION}, "packages": packages}
    files[_LOCK] = json.dumps(lock, indent=1).encode()
    with disk.naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        disk.write_bytes(folder / name, data)


def _run(folder: Path, program: str, *arguments: str) -> None:
    if (found := shutil.which(program)) is None:
        raise CaromError(f"{program} is not installed. It comes with Node.js")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise CaromError(f"{Path(program).name} failed:\n{done.stderr.strip()[-800:]}")


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("Usage: scripts/runtime FOLDER")
    folder = Path(sys.argv[1])
    try:
        if not is_gathered(folder):
            gather(folder)
    except CaromError as error:
        sys.exit(f"runtime: {error}")
    size = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    print(f"{folder} holds the runtime, {size:.0f} MB. Give its web address to --runtime.")


if __name__ == "__main__":
    main()
