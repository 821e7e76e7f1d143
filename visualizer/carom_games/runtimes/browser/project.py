"""A browser game's files, and what can be told from them without running it."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from carom.errors import CaromError
from carom.files import disk
from carom_games.game import Inputs
from carom_games.runtimes.browser.builds.build import map_address
from carom_games.runtimes.browser.keys import find_keys
from carom_games.runtimes.browser.syntax.html import find_scripts
from carom_games.runtimes.browser.syntax.trees import (
    PAGES,
    TYPESCRIPT,
    Source,
    field,
    source_of,
    text_of,
    walk,
)

SCRIPTS = (".js", ".mjs", ".jsx", *TYPESCRIPT)
LARGEST_FILE = 200_000_000
_MOST_FILES = 300
_LARGEST_OWN_SCRIPT = 400_000
"""Bytes. A larger one with no source map is taken for a library."""
_LIBRARY_FOLDERS = {"node_modules", "bower_components", "vendor"}
_LIBRARY_NAME = re.compile(
    r"(?i)(p5(\.\w+)?|phaser|pixi|jquery|three|howler|lodash|underscore|bootstrap|gsap|matter|createjs"
    r"|easeljs|kontra|kaboom|modernizr|require|react(-dom)?|vue|d3|sweetalert2?|tone|stats)"
    r"([-.](v?\d[\w.]*|min|slim|sound|dom|play|esm|module|bundle|all|arcade-physics))*\.m?js"
)
_MOUSE = re.compile(r"(?i)mouse|click|button|pointer|touch|href")
_QUOTED_WORD = re.compile(r"""['"`]([A-Za-z_ -]{1,12})['"`]""")


def is_library(path: Path) -> bool:
    return bool(
        _LIBRARY_FOLDERS.intersection(path.parts[-6:]) or _LIBRARY_NAME.fullmatch(path.name)
    )


def is_hidden(path: Path, root: Path) -> bool:
    """Tell whether it is outside a folder, or is or lies in a dotfile there."""
    is_inside = path.is_relative_to(root)
    return not is_inside or any(part.startswith(".") for part in path.relative_to(root).parts)


def as_utf8(data: bytes) -> bytes:
    return disk.decode(data, "replace").encode()


class Project:
    def __init__(self, page: Path, root: Path, overlay: Mapping[str, bytes]) -> None:
        """`root` is the folder that its page may load from."""
        self.page, self.root, self.overlay = Path(os.path.realpath(page)), root.resolve(), overlay

    def read(self, file: Path, as_saved: bool = False) -> bytes:
        held = None if as_saved else self.overlay.get(str(file))
        return disk.read_bytes(file, LARGEST_FILE, "file") if held is None else held

    def source(self, file: Path, as_saved: bool = False) -> Source:
        return source_of(str(file), as_utf8(self.read(file, as_saved)))

    @cached_property
    def files(self) -> list[Path]:
        """Its page, the code beside and below that, and what any of that was built from."""
        found = [self.page, *islice(_code_in(self.root), _MOST_FILES)]
        for script in [file for file in found if file.suffix in (".js", ".mjs")]:
            folder, names = _sources_of(script, disk.stamp_of(script))
            found += filter(None, (self.find_source(name, folder) for name in names))
            found += filter(None, [self.find_typescript_of(script)])
        tops = dict.fromkeys(folder for file in found for folder in file.parents[:2])
        settings = (file for top in tops for file in sorted(top.glob("tsconfig*.json")))
        return list(dict.fromkeys([*found, *settings]))

    def find_source(self, name: str, folder: Path) -> Path | None:
        """Find the author's file that a source map names. Give None for a library's."""
        relative = re.sub(r"^file://|^[\w-]+://[^/]*/", "", unquote(name.partition("?")[0]))
        tops = [self.root, *self.root.parents[:2]]
        for path in (folder / relative, *(top / relative.lstrip("/") for top in tops)):
            with suppress(OSError, ValueError):
                real = path.resolve()
                is_code = real.suffix.lower() in (*SCRIPTS, *PAGES) and not is_library(real)
                if is_code and not is_hidden(real, tops[-1]) and real.is_file():
                    return real
        return None

    def find_typescript_of(self, script: Path) -> Path | None:
        """Find what a script was compiled from by its name alone, as if it has no source map."""
        folders = (
            script.parent,
            *(top / name for top in script.parents[:2] for name in ("src", "ts")),
        )
        return next(filter(Path.is_file, (f / f"{script.stem}.ts" for f in folders)), None)

    @cached_property
    def _sources(self) -> list[Source]:
        """Its own page, and the scripts that are not a library's."""
        found = []
        for file in (f for f in self.files if f == self.page or f.suffix.lower() in SCRIPTS):
            with suppress(OSError, CaromError):  # the game will say so, if it needs the file
                found.append(self.source(file))
        return [source for source in found if not is_too_large(source.data)]

    @cached_property
    def changed_sources(self) -> tuple[Source, ...]:
        """Those that the overlay has with another text than is saved."""
        held = (source for source in self._sources if source.file in self.overlay)
        return tuple(s for s in held if s.data != self.source(Path(s.file), as_saved=True).data)

    @cached_property
    def text(self) -> str:
        return b"\n".join(source.data for source in self._sources).decode()

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(b"".join(map(_without_comments, self._sources)))
        counted = {source.file for source in self._sources}
        for file in (file for file in self.files if str(file) not in counted):
            with suppress(OSError, CaromError):
                digest.update(self.read(file))
        return digest.hexdigest()[:16]

    @property
    def inputs(self) -> Inputs:
        return Inputs(find_keys(self.text), bool(_MOUSE.search(self.text)), False)

    @property
    def quoted_words(self) -> list[str]:
        return sorted(set(_QUOTED_WORD.findall(self.text)))

    @property
    def private_members(self) -> list[str]:
        typed = (source for source in self._sources if source.suffix in TYPESCRIPT)
        return sorted({name for source in typed for name in _private_members(source)})

    def find_mention(self, address: str) -> str:
        """Say where the author's code names a file, as in "index.html:8"."""
        path = address.partition("?")[0].rstrip("/")
        for word in (address, "/" + path.rpartition("/")[2], path.rpartition("/")[2]):
            for source in self._sources:
                if (at := source.data.find(unquote(word).encode(errors="replace"))) >= 0:
                    line = source.data.count(b"\n", 0, at) + 1
                    return f"{Path(source.file).name}:{line}"
        return ""


def is_too_large(script: bytes) -> bool:
    return len(script) > _LARGEST_OWN_SCRIPT and not script.lstrip().startswith(b"<")


def find_root(page: Path, folder: Path) -> Path:
    """Give the page's folder; or one above, if the page loads from there and the user is there."""
    root = page.resolve().parent
    with suppress(OSError, CaromError):
        text = disk.read_bytes(page, LARGEST_FILE, "file")
        ups = re.findall(rb"""(?:src|href|from)\s*=?\s*["'](?:\./)?((?:\.\./)+)""", text)
        above = root.parents[: max((len(up) // 3 for up in ups), default=0)]
        is_ours = above and above[-1].is_relative_to(folder.resolve())
        if is_ours and not Path.home().resolve().is_relative_to(above[-1]):
            return above[-1]
    return root


def _code_in(folder: Path) -> Iterator[Path]:
    for visited, (parent, folders, names) in enumerate(os.walk(folder)):
        if visited > _MOST_FILES:
            return
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _LIBRARY_FOLDERS)
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if file.suffix.lower() in (*SCRIPTS, *PAGES) and not is_library(file):
                yield file


@lru_cache(maxsize=1024)
def _sources_of(script: Path, stamp: object) -> tuple[Path, list[str]]:
    """List the names in its source map, with the folder that they start from."""
    with suppress(OSError, CaromError, ValueError):
        address = map_address(disk.read_bytes(script, LARGEST_FILE, "file"))
        if address and ":" not in address:
            file = script.parent / unquote(address.partition("?")[0])
            return file.parent, list_sources(disk.read_bytes(file, LARGEST_FILE, "file"))
    return script.parent, []


@lru_cache(maxsize=64)
def list_sources(source_map: bytes) -> list[str]:
    with suppress(ValueError, AttributeError, TypeError):
        fields = json.loads(source_map)
        top = (fields.get("sourceRoot") or "").rstrip("/")
        return [f"{top}/{name}" if top else name for name in fields.get("sources", ()) if name]
    return []


@lru_cache(maxsize=256)
def _without_comments(source: Source) -> bytes:
    words, pending = [], [source.root]
    while pending:
        tree = pending.pop()
        pending += (child for child in reversed(tree.children) if child.type != "comment")
        words.append(tree.type.encode() if tree.child_count else tree.text or b"")
    if source.suffix in PAGES:
        edges = [0, *(at for script in find_scripts(source.data) for at in script[:2]), None]
        words += (
            source.data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
        )
    return b" ".join(words)


@lru_cache(maxsize=256)
def _private_members(source: Source) -> set[str]:
    modifiers = (tree for tree in walk(source.root) if tree.type == "accessibility_modifier")
    members = (tree.parent for tree in modifiers if text_of(tree) != "public")
    return {text_of(field(member, "name") or field(member, "pattern")) for member in members}
