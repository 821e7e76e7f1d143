"""Makes the environment for run.py and test.py, as environment.sh does for the bash scripts.

An old Python must get as far as the message that it is too old, so this uses no new syntax.
"""

import os
import signal
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = sys.platform == "win32"
# Not .venv on Windows: WSL or Wine may share the clone with Linux.
VENV = Path(os.environ.get("CAROM_VENV") or ROOT / (".venv-windows" if WINDOWS else ".venv"))
PYTHON = VENV.absolute() / ("Scripts/python.exe" if WINDOWS else "bin/python")
OLDEST_PYTHON = (3, 11)


def _step(failure: str, *words: object) -> None:
    if subprocess.run([str(word) for word in words], stdout=sys.stderr).returncode:
        sys.exit(failure)


def _has_pip() -> bool:
    asked = [str(PYTHON), "-m", "pip", "--version"]
    return PYTHON.exists() and not subprocess.run(asked, capture_output=True).returncode


def install(extra: str = "") -> None:
    """Does nothing if that is installed from these very files."""
    pins, stamp = ROOT / "constraints.txt", VENV / f"installed-{extra or 'carom'}"
    key = zlib.crc32((ROOT / "pyproject.toml").read_bytes() + pins.read_bytes())
    wanted = f"{ROOT} {key}".encode()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Carom needs Python 3.11 or later. Install it, and run this with it.")
    extras = f"[{extra}]" if extra else ""
    print(f"Installing Carom{extras} into {VENV}. This happens once.", file=sys.stderr, flush=True)
    if not _has_pip():
        _step("Python could not make a virtual environment.", sys.executable, "-m", "venv", VENV)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _step("pip could not install Carom.", *pip, "-c", pins, "-e", f"{ROOT}{extras}")
    if extra == "test":  # Pygame Zero asks for pygame, whose files would replace those of pygame-ce
        _step("pip could not install Pygame Zero.", *pip, "-c", pins, "--no-deps", "pgzero")
    stamp.write_bytes(wanted)


def run_module(name: str, *first: str) -> None:
    """Run it with `first` and this script's arguments, and exit with its status."""
    program = subprocess.Popen([str(PYTHON), "-m", name, *first, *sys.argv[1:]])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the program too
    sys.exit(program.wait())
