"""The game to run: its file, its arguments, its interpreter, and what the user has said of it."""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from carom.errors import CaromError
from carom.files import disk
from carom_games.key_names import check_keys
from carom_games.runtimes.python.hints import check_hint

_MOST_FILES = 300
_LARGEST_SOURCE = 5_000_000
_NOT_THE_GAMES = ("site-packages", "node_modules", "__pycache__")
_WINDOW_LIBRARY = re.compile(r"^\s*(?:import|from)\s.*\b(?:turtle|tkinter|pyglet|arcade)\b", re.M)
_ANY_LIBRARY = re.compile(r"^\s*(?:import|from)\s.*\b(?:pgzrun|turtle|tkinter|pyglet)\b", re.M)


@dataclass(frozen=True)
class Game:
    file: Path
    folder: Path
    """Where it is run from."""
    typed_as: str
    """Its `sys.argv[0]`."""
    args: tuple[str, ...] = ()
    python: str = sys.executable
    hints: Mapping[str, str] = field(default_factory=dict)
    """Expressions for "ball", "blocks" and "paddles"."""
    keys: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.file.name

    def files(self) -> list[Path]:
        """Its own file, and the Python files beside and below it."""
        below = islice(_python_files(self.file.parent), _MOST_FILES)
        return list(dict.fromkeys([self.file, *below]))

    @cached_property
    def source(self) -> str:
        """Of its file, and of the files beside it that it imports."""
        files, texts = [self.file], [_read(self.file)]
        others = self.files()[1:]
        for text in texts:
            imports = " ".join(re.findall(r"^\s*(?:import|from)\s.*", text, re.M))
            words = set(re.findall(r"\w+", imports))
            for file in others:
                name = file.parent.name if file.stem == "__init__" else file.stem
                if name in words and file not in files:
                    files.append(file)
                    texts.append(_read(file))
        return "\n".join(texts)

    @property
    def needs_screen(self) -> bool:
        """Its library needs a display even when it shows no window."""
        return bool(_WINDOW_LIBRARY.search(self.source))

    @property
    def reads_typed_input(self) -> bool:
        return bool(re.search(r"(?<![\w.])input\(|\bstdin\b", self.source))

    @property
    def needs_pgzrun(self) -> bool:
        """It is written for the `pgzrun` command, so it has no loop of its own."""
        text = _read(self.file)
        try:
            names = {n.name for n in ast.parse(text).body if isinstance(n, ast.FunctionDef)}
        except (SyntaxError, ValueError, RecursionError):
            return False
        has_loop = _ANY_LIBRARY.search(text) or "set_mode" in self.source
        return "draw" in names and "screen." in text and not has_loop

    def label(self, file: str) -> str:
        """One of its files, as the user would name it from here."""
        try:
            return str(Path(file).relative_to(Path.cwd()))
        except (ValueError, OSError):
            return file


def find_game(
    file: disk.PathLike,
    args: Sequence[str] = (),
    python: str | None = None,
    hints: Mapping[str, str | None] | None = None,
    keys: str | None = None,
) -> Game:
    """Check what the user typed. The game will run from the current folder."""
    path = Path(os.path.abspath(os.path.expanduser(file)))
    with disk.naming(os.fspath(file)):
        if path.is_dir():
            raise CaromError("this is a folder; name the game's .py file")
        text = disk.read_bytes(path, _LARGEST_SOURCE, "game's file")
        if path.suffix.lower() not in (".py", ".pyw", "") or b"\0" in text:
            raise CaromError("this is not a Python file; name the game's .py file")
    given = {role: check_hint(role, text) for role, text in (hints or {}).items() if text}
    interpreter = find_python(python) if python else sys.executable
    typed_as = os.path.expanduser(file)
    return Game(path, Path.cwd(), typed_as, tuple(args), interpreter, given, check_keys(keys))


def find_python(name: str) -> str:
    """A command, a path, or the folder of a virtual environment."""
    path = Path(os.path.expanduser(name))
    inside = (path / "bin" / "python", path / "Scripts" / "python.exe", path / "python.exe")
    found = next((str(p) for p in inside if p.is_file()), None) or shutil.which(
        os.path.expanduser(name)
    )
    if found is None:
        raise CaromError(f"--python {name}: there is no such program, or it cannot be run")
    found = os.path.abspath(found)  # not resolved, since a link's own place picks the environment
    problem = "" if found == sys.executable else _problem_with(found)
    if problem:
        raise CaromError(f"--python {name}: {problem}")
    return found


@cache
def _problem_with(python: str) -> str:
    command = [python, "-c", "import sys; print('Python %d.%d' % sys.version_info[:2])"]
    try:
        said = subprocess.run(command, input=b"", capture_output=True, timeout=30).stdout
    except OSError as error:
        return f"it cannot be run: {(error.strerror or str(error)).lower()}"
    except subprocess.TimeoutExpired:
        said = b""
    version = re.search(rb"^Python (\d+)\.(\d+)", said, re.M)
    if version is None:
        return "this is not a Python that runs. Name the program, or its environment's folder"
    if (int(version[1]), int(version[2])) < (3, 8):
        return f"this is {version[0].decode()}, and Carom watches games in 3.8 or later"
    return ""


def _python_files(folder: Path) -> Iterator[Path]:
    for visited, (parent, folders, names) in enumerate(os.walk(folder)):
        if visited > _MOST_FILES:
            return
        is_environment = "pyvenv.cfg" in names and Path(parent) != folder
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_THE_GAMES)
        if is_environment:
            folders.clear()
        else:
            yield from (Path(parent, name) for name in sorted(names) if name.endswith(".py"))


def _read(file: Path) -> str:
    try:
        return disk.read_bytes(file, _LARGEST_SOURCE, "file").decode("utf-8-sig", "replace")
    except (OSError, CaromError):
        return ""
