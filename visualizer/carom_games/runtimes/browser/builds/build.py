"""A compiled or bundled script, with the author's lines and names for it."""

import re
from collections.abc import Callable
from functools import cached_property

from carom_games.runtimes.browser.builds.links import Links, private_key
from carom_games.runtimes.browser.builds.naming import Naming
from carom_games.runtimes.browser.builds.program import Program
from carom_games.runtimes.browser.builds.shapes import first_of_chain, has_token, holds
from carom_games.runtimes.browser.builds.source_maps import MappedFile, Places, read_source_map
from carom_games.runtimes.browser.syntax.scopes import Binding, Scope, Scopes
from carom_games.runtimes.browser.syntax.trees import Source, Tree, ancestors, field, parse, text_of

# It must end its line, so that a string which spells such a comment is passed over.
_MAP_COMMENT = re.compile(
    rb"/[/*][#@][ \t]*sourceMappingURL=([^\s'\"`*]+)[ \t]*(?:\*/[ \t]*)?\r?$", re.MULTILINE
)


class Build:
    """Its tree, its scopes and its names are each worked out when first asked for."""

    def __init__(self, places: Places, program: Program, files: list[MappedFile]) -> None:
        self.code = places.code
        self.sources = program.sources
        """The author's only."""
        self.places, self.program, self.files = places, program, files

    @cached_property
    def root(self) -> Tree:
        return parse(self.code)

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.root, self.has_authors_code)

    @cached_property
    def links(self) -> Links:
        return Links(self.root, self.scopes, self.places)

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.program, self.links)

    def locate(self, offset: int) -> tuple[Source, int] | None:
        """Give where generated code came from, or None for a library's or unmapped code."""
        return self.places.locate(offset)

    def has_authors_code(self, start: int, end: int) -> bool:
        return self.places.has_authors_code(start, end)

    def original_of(self, function: Tree) -> tuple[Source, Tree] | None:
        """Give the author's function for a generated one, or None for a compiler's own."""
        found = self.links.original_of(function)
        return found if found and function in self.links.copies.get(found[1].id, ()) else None

    def name_of(self, binding: Binding) -> str:
        """Give the author's name for a generated variable, or "" if it is none of theirs."""
        return self.naming.names.get(binding, "")

    def translate(self, source: Source, name: Tree, at: Scope) -> str | None:
        """Spell a name or a `this` of the source in a generated scope, if it can be reached.

        `name` may also be a chain such as `Side.Left`, which can outlive its first part.
        """
        if name.type == "this":
            return self.this_at(name, at)
        if name.type == "undefined":
            return "undefined"
        for variable, part in self.program.chain(source, first_of_chain(name)):
            if spelled := self.naming.spell(variable, at):
                between = [tree for tree in ancestors(part) if holds(name, tree)]
                rest = "".join(
                    ("?." if has_token(tree, "optional_chain") else ".") + text_of(member)
                    for tree in between
                    if (member := field(tree, "property"))
                )
                return f"({spelled}){rest}" if rest and spelled[0].isdigit() else spelled + rest
            if part == name:
                break
        return None

    def this_at(self, near: Tree, at: Scope) -> str | None:
        """Spell the `this` that holds at any node of the source."""
        return self.naming.this_at(near, at)

    def visible_names(self, source: Source, near: Tree, at: Scope) -> dict[str, str]:
        """Translate each of the author's variables that is visible at a node, and reachable."""
        names = self.program.names_at(source, near)
        spelled = {n: self.naming.spell(self.program.find(source, n, near), at) for n in names}
        return {name: text for name, text in spelled.items() if text}

    def private_name(self, source: Source, name: Tree) -> str:
        """Give the generated name for a `#name` of the source."""
        return self.links.private_names.get(private_key(name), text_of(name))

    def private_name_of(self, generated: Tree) -> str:
        """Give the author's name for a generated `#name`."""
        return self.links.private_names.get(private_key(generated), text_of(generated))


def map_address(code: bytes) -> str:
    """Give the last `sourceMappingURL`, or ""."""
    addresses: list[bytes] = _MAP_COMMENT.findall(code)
    return addresses[-1].decode(errors="replace") if addresses else ""


def read_build(
    code: bytes, source_map: bytes, find_source: Callable[[str], Source | None]
) -> Build:
    """Tie a script to the author's files. It raises `CaromError` for a broken map.

    `find_source` gets each entry of "sources". Later it may get names of the same form for the
    files that those import, which need not exist.
    """
    places, files = read_source_map(code, source_map, find_source)
    sources = list(dict.fromkeys(file.source for file in files))
    entries = {file.source.file: file.entry for file in files}
    return Build(places, Program(sources, entries, find_source), files)
