"""Keep what a replay needs, and a shared recording must not hold, in the user's own folder.

That is what was typed, the game's arguments, its interpreter, folder and address, and its files'
old text. A recording has only the random name of this file. So what a recording from elsewhere says
can never choose a program, an argument, a folder or an address.
"""

import contextlib
import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from carom.files import disk
from carom.files.home import home
from carom_games.capture import Play
from carom_games.game import Game

_NAME = re.compile(r"[0-9a-f]{32}")


class Launch(Struct, tag=True):
    """Paths and arguments are as the system gave them, since they may not be text."""

    file: bytes
    folder: bytes
    program: bytes
    args: list[bytes]
    address: str = ""


class _Input(Struct, tag="Input"):
    play: int
    place: int
    input: Raw


class _File(Struct, tag="File"):
    play: int
    name: str
    text: str | None


def _path_of(name: str) -> Path:
    return home() / "runs" / f"{name}.jsonl"


class PrivateFile:
    """Lines are only added to it, and a later one wins."""

    def __init__(self) -> None:
        self.name = secrets.token_hex(16)
        self._written: set[bytes] = set()

    def update(self, game: Game, plays: Sequence[Play]) -> None:
        file, folder, program = map(
            os.fsencode, (str(game.file), str(game.folder), game.runtime.program)
        )
        entries: list[Struct] = [
            Launch(file, folder, program, list(map(os.fsencode, game.args)), game.address)
        ]
        for play in plays:
            first = play.first_frame
            entries += (_Input(first, place, Raw(play.tape[place])) for place in play.private)
            entries += (_File(first, *file) for file in play.saved_files.items())
        new = [line for line in map(msgspec.json.encode, entries) if line not in self._written]
        if not new:
            return
        path = _path_of(self.name)
        with disk.naming(f"cannot write in {path.parent}"):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
                out.write(b"\n".join(new) + b"\n")
        self._written.update(new)


def read_private(name: str, plays: Sequence[Play]) -> Launch | None:
    """Put the private input back into these plays. Give None if this user has no such file."""
    launch, by_first = None, {play.first_frame: play for play in plays}
    decode = msgspec.json.Decoder(Launch | _Input | _File).decode
    if not _NAME.fullmatch(name):
        return None
    # After a kill, the last line may be cut off.
    with contextlib.suppress(OSError, msgspec.DecodeError), _path_of(name).open("rb") as file:
        for entry in map(decode, file):
            if isinstance(entry, Launch):
                launch = entry
            elif (play := by_first.get(entry.play)) and isinstance(entry, _File):
                play.saved_files[entry.name] = entry.text
            elif play and isinstance(entry, _Input) and entry.place in play.private:
                play.tape[entry.place] = bytes(entry.input)
    return launch
