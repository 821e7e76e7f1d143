"""Open a file in the user's own text editor, at a line if the editor can go to one."""

import os
import re
import shlex
import shutil
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from carom import CaromError
from carom_visualizer import system

_VS_CODE = "code code-insiders code-oss codium vscodium cursor windsurf positron"
_PROGRAMS_BY_ARGUMENTS = {
    "--goto {file}:{line}": _VS_CODE,
    "{file}:{line}": "subl sublime_text zed zeditor pulsar",
    "--line {line} {file}": (
        "pycharm pycharm64 pycharm-community pycharm-professional charm idea idea64 "
        "kate kwrite geany mousepad mate"
    ),
    "+{line} {file}": (
        "gedit gnome-text-editor pluma xed gvim mvim emacs emacsclient runemacs bbedit"
    ),
    "-n{line} {file}": "notepad++",
}
_AT_A_LINE = {
    name: arguments.split()
    for arguments, names in _PROGRAMS_BY_ARGUMENTS.items()
    for name in names.split()
}
_PREFERRED = (
    *("code", "codium", "cursor", "windsurf", "subl", "zed", "zeditor", "pycharm", "pycharm64"),
    *("pycharm-community", "pycharm-professional", "notepad++", "bbedit", "mate", "kate", "geany"),
    *("gedit", "gnome-text-editor", "xed", "pluma", "mousepad", "kwrite", "gvim", "mvim"),
)
"""Those that a user has chosen to install come before those that come with a desktop."""
_MAC_FOLDERS = (
    "/Applications/Visual Studio Code.app/Contents/Resources/app/bin",
    "/Applications/Sublime Text.app/Contents/SharedSupport/bin",
)
_RUNS_FILES = re.compile(r"pyw?|pythonw?[\d.]*|explorer")
_PLACEHOLDER = re.compile(r"\{(file|line)\}")
_BATCH_SYNTAX = re.compile(r'[&|<>^%!"()\r\n]')
_PROGRAM_IN_BATCH = re.compile(r'"%~dp0([^"%]+\.exe)"', re.IGNORECASE)
_FAILS_WITHIN = 0.2
"""Seconds. The window waits so long to see whether an editor fails."""


def open_in_editor(path: Path, line: int | None = None) -> bool:
    """Open a file, and say whether the editor was given the line."""
    for editor in _list_editors(line is not None):
        words = _add_placeholders(editor, path, line is not None)
        if _start(_fill(words, path, line or 1)):
            return line is not None and any("{line}" in word for word in words)
    raise CaromError(
        f"No editor could be started. Open {path} yourself, or name an editor in CAROM_EDITOR."
    )


def _list_editors(wants_line: bool) -> Iterator[list[str]]:
    """Give the commands to try, the best first."""
    if chosen := os.environ.get("CAROM_EDITOR", "").strip():
        yield _read_choice(chosen)
        return
    for name in _PREFERRED if wants_line else ():
        program = _find(name)
        is_other = program.parent.name == "sbin" or _is_xcode(name)  # sbin has ZFS's `zed`
        if program.is_absolute() and not (is_other or _is_batch(program)):
            yield [name]
    # On Windows and macOS, the default for a .py file may be to run it.
    yield (
        ["notepad"]
        if system.is_windows()
        else ["open", "-t"]
        if system.is_macos()
        else ["xdg-open"]
    )


def _read_choice(text: str) -> list[str]:
    try:
        words = shlex.split(text, posix=not system.is_windows())
    except ValueError:
        raise CaromError(f"CAROM_EDITOR has a quote that is not closed: {text}") from None
    program, *rest = (word.replace('"', "") if system.is_windows() else word for word in words)
    is_bare = not rest or rest[0] == "{file}"
    if "{file}" in program or (is_bare and _RUNS_FILES.fullmatch(_name_of(program))):
        raise CaromError(f"CAROM_EDITOR must name an editor, but `{text}` would run the file")
    return [program, *rest]


def _name_of(program: str) -> str:
    return re.sub(r".*[\\/]|\.(exe|cmd|bat|sh)$", "", program.lower())


def _is_xcode(name: str) -> bool:
    return name == "xed" and system.is_macos()


def _add_placeholders(editor: list[str], path: Path, wants_line: bool) -> list[str]:
    given = _PLACEHOLDER.findall(" ".join(editor))
    if given or not wants_line:
        return editor if "file" in given else [*editor, "{file}"]
    name = _name_of(editor[0])
    added = ["{file}"] if _is_xcode(name) else _AT_A_LINE.get(name, ["{file}"])
    has_colon = any(":" in part for part in path.absolute().parts[1:])
    return [*editor, *(["{file}"] if has_colon and "{file}:{line}" in added else added)]


def _fill(words: list[str], path: Path, line: int) -> list[str]:
    values = {"file": str(path.absolute()), "line": str(line)}
    return [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words]


def _find(name: str) -> Path:
    """Give a program's whole path, or only the name if it is not installed."""
    folders = [*os.get_exec_path(), *(_MAC_FOLDERS if system.is_macos() else ())]
    if system.is_windows():
        folders.append(os.path.join(os.environ.get("PROGRAMFILES", ""), "Notepad++"))
    # By whole paths, or Windows would look in the current folder first, which is the game's.
    places = (
        [name]
        if os.path.dirname(name)
        else (os.path.join(f, name) for f in folders if os.path.isabs(f))
    )
    endings = (".exe", ".cmd", ".bat", "") if system.is_windows() else ("",)
    found = (shutil.which(place + ending) for place in places for ending in endings)
    program = next(filter(None, found), None)
    return _skip_batch(Path(program).absolute()) if program else Path(name)


def _skip_batch(program: Path) -> Path:
    """VS Code's `code.cmd` only starts a program beside it, which takes the same arguments."""
    if _is_batch(program) and _name_of(program.name) in _VS_CODE.split():
        found = _PROGRAM_IN_BATCH.search(program.read_text("utf-8", "replace"))
        if found and (real := program.parent.joinpath(*found[1].split("\\"))).is_file():
            return real
    return program


def _is_batch(program: Path) -> bool:
    return system.is_windows() and program.suffix.lower() in (".cmd", ".bat")


def _start(command: list[str]) -> bool:
    """Start an editor, and say whether it got under way."""
    program, arguments, nowhere = _find(command[0]), command[1:], subprocess.DEVNULL
    # Windows hands a batch file to its shell, which would read such a name as commands.
    if _is_batch(program) and _BATCH_SYNTAX.search(" ".join(arguments)):
        raise CaromError(
            f"{program.name} cannot safely be given this file's name. "
            "Name the editor's .exe in CAROM_EDITOR."
        )
    try:
        editor = subprocess.Popen(
            [program, *arguments],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
        return editor.wait(_FAILS_WITHIN) == 0
    except subprocess.TimeoutExpired:
        threading.Thread(target=editor.wait, daemon=True).start()
        return True
    except (OSError, ValueError):
        return False
