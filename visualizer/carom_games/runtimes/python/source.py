"""What can be told of a Python game from its source, without running it."""

import ast
import hashlib
import io
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from itertools import islice
from pathlib import Path

from carom.errors import CaromError
from carom.files import disk
from carom_games.game import Inputs
from carom_games.key_names import KEYS, OTHER_NAMES
from carom_games.protocol import SourceFile, Statement
from carom_games.runtimes.python.agent.statements import read_statements

SUFFIXES = (".py", ".pyw")
SUPPORTED = "pygame, Pygame Zero, turtle, tkinter, pyglet and arcade"
_NEED_A_SCREEN = {"turtle", "tkinter", "customtkinter", "pyglet", "arcade"}
_SUPPORTED_MODULES = {"pygame", "pgzrun", "pgzero", *_NEED_A_SCREEN}
_UNSUPPORTED_MODULES = """kivy ursina panda3d pyxel pyray raylib raylibpy PyQt4 PyQt5 PyQt6 PySide2
PySide6 wx gi curses blessed textual sdl2 sfml glfw OpenGL vpython py5 p5 flet toga dearpygui"""
_MOST_FILES = 300
_LARGEST_SOURCE = 5_000_000
_NOT_THE_GAMES = ("site-packages", "node_modules", "__pycache__")
_IMPORT = re.compile(r"^\s*(?:import|from)\s.*", re.M)
_KEY = re.compile(
    r"""\b(?:K_|keys\.|key\.|keyboard\.)(\w+)|["']<?(?:Key(?:Press|Release)?-)?(\w+)>?["']"""
)
_MOUSE = re.compile(r"(?i)mouse|click|button|motion")
_TYPED = re.compile(r"(?<![\w.])input\(|\bstdin\b|\bgetpass\b")


def check_game_file(path: Path) -> None:
    if path.is_dir():
        raise CaromError("this is a folder; name the game's .py file")
    text = disk.read_bytes(path, _LARGEST_SOURCE, "game's file")
    if path.suffix.lower() not in (*SUFFIXES, "") or b"\0" in text:
        raise CaromError("this is not a Python file; name the game's .py file")


def list_files(game: Path) -> list[Path]:
    """List the game's file, and the Python files beside and below it."""
    return list(dict.fromkeys([game, *islice(_python_files(game.parent), _MOST_FILES)]))


def read_source(file: str, overlay: Mapping[str, bytes]) -> SourceFile:
    lines = io.StringIO(_read(Path(file), overlay)).readlines()
    fields = Statement.__struct_fields__
    statements = {
        number: Statement(*(getattr(statement, name) for name in fields))
        for number, statement in read_statements(lines).items()
    }
    return SourceFile(lines, statements)


class GameSource:
    """The text of a game's file, and of the files beside it that it imports."""

    def __init__(self, game: Path, overlay: Mapping[str, bytes] | None = None) -> None:
        self.overlay = overlay = overlay or {}
        files, texts, others = [game], [_read(game, overlay)], list_files(game)[1:]
        for text in texts:
            imported = _imported(text)
            for file in others:
                if _module_name(file) in imported and file not in files:
                    files.append(file)
                    texts.append(_read(file, overlay))
        self._texts, self._others = texts, [file for file in others if file not in files]
        self._main, self._text = texts[0], "\n".join(texts)
        self._imports = _imported(self._text) - set(map(_module_name, files[1:]))

    @property
    def fingerprint(self) -> str:
        """The other files count too, since a game may load one by its name."""
        digest = hashlib.sha256()
        others = sorted(_read(file, self.overlay) for file in self._others)
        for text in (*map(_without_comments, self._texts), *others):
            digest.update(text.encode(errors="replace"))
        return digest.hexdigest()[:16]

    @property
    def inputs(self) -> Inputs:
        """Keys that are named as constants come first, and then those in quotes."""
        text = self._text
        matches = sorted(_KEY.finditer(text), key=lambda match: match[1] is None)
        names = (match[1] or ("" if "K_" in text else match[2]) for match in matches)
        keys = dict.fromkeys(OTHER_NAMES.get(name, name) for name in map(str.lower, names))
        known = [key for key in keys if key in KEYS]
        return Inputs(known, bool(_MOUSE.search(text)), bool(_TYPED.search(text)))

    @property
    def needs_screen(self) -> bool:
        """Its library needs a display even when it shows no window."""
        return not self._imports.isdisjoint(_NEED_A_SCREEN)

    @property
    def needs_pgzrun(self) -> bool:
        """It is written for the `pgzrun` command, so it has no loop of its own."""
        try:
            names = {n.name for n in ast.parse(self._main).body if isinstance(n, ast.FunctionDef)}
        except (SyntaxError, ValueError, RecursionError):
            return False
        has_loop = _imported(self._main) & {"pgzrun", *_NEED_A_SCREEN} or "set_mode" in self._text
        return "draw" in names and "screen." in self._main and not has_loop

    @property
    def unsupported_library(self) -> str:
        return next((name for name in _UNSUPPORTED_MODULES.split() if name in self._imports), "")

    @property
    def libraries(self) -> set[str]:
        """The supported ones that it uses."""
        return (self._imports & _SUPPORTED_MODULES) | ({"pgzero"} if self.needs_pgzrun else set())


def _imported(text: str) -> set[str]:
    lines = (line.partition("#")[0] for line in _IMPORT.findall(text))
    return set(re.findall(r"\w+", " ".join(lines)))


def _module_name(file: Path) -> str:
    return file.parent.name if file.stem == "__init__" else file.stem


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


def _read(file: Path, overlay: Mapping[str, bytes]) -> str:
    source = overlay.get(os.path.realpath(file)) if overlay else None
    try:
        return decode_source(source or disk.read_bytes(file, _LARGEST_SOURCE, "file"))
    except (OSError, CaromError, SyntaxError, UnicodeError):  # Python will say so when it is run
        return ""


def _without_comments(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.unparse(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):  # the game may be for a later Python
        return text
