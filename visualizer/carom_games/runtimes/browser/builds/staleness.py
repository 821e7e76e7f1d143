"""Tell whether a build was made from the author's files as they are now."""

import os
import re
from bisect import bisect_left

from carom_games.runtimes.browser.builds.build import Build
from carom_games.runtimes.browser.builds.constants import constant_of
from carom_games.runtimes.browser.builds.links import authors_nodes
from carom_games.runtimes.browser.builds.shapes import is_type, steps_after, token_at, unquoted
from carom_games.runtimes.browser.syntax.scopes import scopes_of
from carom_games.runtimes.browser.syntax.trees import (
    Source,
    Tree,
    ancestors,
    bare,
    children,
    field,
    text_of,
    walk,
)

SLACK = 2.0
"""Seconds by which a copy or a checkout may shuffle the times of files."""
_OPERATORS = frozenset("+ - * / % < <= > >= == != === !== && || += -= *= /= ++ --".split())  # noqa: SIM905
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "===", "!==")
_HOLDS_A_VALUE = ("variable_declarator", "pair", "assignment_expression", "arguments", "array")
_WORDS = ("identifier", "property_identifier", "number")
_ACTIONS = ("call_expression", "assignment_expression", "augmented_assignment_expression")
_IMPORT = re.compile(r"""\bimport\b|\bfrom\s*["']""")


def find_stale(build: Build, built_at: float | None) -> str | None:
    """Give the real path of a file that has changed since the build, if one has.

    `built_at` is the time of the built file, or None if a server makes it on demand.
    """
    unproven = []
    for _, source, content, fits in build.files:
        if content is None:
            if not fits or _is_newer(source, built_at):
                return source.file
            unproven.append(source)
        elif not _has_text(source, content, build.code):
            return source.file
    changed = _find_mismatch(build, unproven) if unproven else None
    changed = changed or _find_inlined(build, built_at)
    return changed.file if changed else None


def _is_newer(source: Source, built_at: float | None) -> bool:
    try:
        return built_at is not None and os.path.getmtime(source.file) > built_at + SLACK
    except OSError:
        return True


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff").rstrip("\r\n"))


def _has_text(source: Source, content: str, code: bytes) -> bool:
    now, then = _lines(source.data.decode(errors="replace")), _lines(content)
    if now == then:
        return True
    # Vite's server gives plain JavaScript a map to itself, with the imports already rewritten.
    if len(now) != len(then) or _lines(code.decode(errors="replace"))[: len(then)] != then:
        return False
    return all(new == old or _IMPORT.search(old) for new, old in zip(now, then, strict=True))


def _find_inlined(build: Build, built_at: float | None) -> Source | None:
    """Find a newer file that is not in the map, because the build took only constants from it."""
    if built_at is None:
        return None
    program = build.program
    for variable in program.uses:
        source = program.files.get(variable.file)
        if not source or source in build.sources or not _is_newer(source, built_at):
            continue
        owner = variable._replace(name=variable.name.partition(".")[0])
        is_there = any(build.naming.spellings.get(v) for v in (variable, owner))
        if not is_there and constant_of(program, variable):
            return source
    return None


def _find_mismatch(build: Build, sources: list[Source]) -> Source | None:
    offsets: dict[Source, list[int]] = {source: [] for source in sources}
    for start, source, offset in build.places.segments:
        if source in offsets and source:
            offsets[source].append(offset)
            # A bracket that a tool adds may be mapped to the last letter before it.
            if build.code[start : start + 1].isalnum() and _splits_a_word(source, offset):
                return source
    for source, mapped in offsets.items():
        if not build.places.is_minified and _has_new_statement(source, sorted(mapped)):
            return source
    for tree in authors_nodes(build.root, build.places):
        place = build.places.exactly(tree.start_byte)
        if place and place[0] in offsets and _differs(build, tree, *place):
            return place[0]
    return None


def _splits_a_word(source: Source, offset: int) -> bool:
    token = source.root.descendant_for_byte_range(offset, offset + 1)
    return token is not None and token.type in _WORDS and token.start_byte < offset


def _has_new_statement(source: Source, mapped: list[int]) -> bool:
    """Look for a statement that nothing maps to, right after one that runs on into it."""

    def is_mapped(tree: Tree) -> bool:
        return bisect_left(mapped, tree.start_byte) < bisect_left(mapped, tree.end_byte)

    for block in (t for t in walk(source.root) if t.type in ("program", "statement_block")):
        statements = [statement for statement in children(block) if not is_type(statement)]
        for before, statement in zip(statements, statements[1:], strict=False):  # noqa: RUF007
            acts = statement.type == "expression_statement" and (
                children(statement)[0].type in _ACTIONS
            )
            runs_on = not re.search(r"\b(return|throw|break|continue)\b", text_of(before))
            if acts and runs_on and is_mapped(before) and not is_mapped(statement):
                return True
    return False


def _differs(build: Build, tree: Tree, source: Source, offset: int) -> bool:
    """Tell whether a generated node cannot have come from what is now at its place."""
    is_minified = build.places.is_minified
    if tree.type not in _WORDS and (is_minified or not field(tree, "operator")):
        return False
    original = token_at(source.root, offset)
    if original is None or original.is_extra:
        # A word is never mapped to a gap or a comment, but for a compiler's own.
        return tree.type == "property_identifier" and original is not None
    if field(tree, "operator"):
        return _operator_differs(build, tree, source, original)
    ours, theirs = text_of(tree), text_of(original)
    if tree.type != original.type or ours == theirs:
        return False
    if tree.type == "number":
        return _is_kept_whole(original, tree) and _value(ours) != _value(theirs)
    if tree.type == "property_identifier":
        may_be_shortened = is_minified and len(ours) < 3 and f".{theirs}".encode() not in build.code
        return not may_be_shortened and _play_one_part(tree, original)
    binding = scopes_of(source).binding_of(original)
    is_own = binding is not None and binding.kind != "import"
    is_renamed = re.fullmatch(rf"_.*|{re.escape(theirs)}[_$]?\d+", ours)
    is_owner = f".{theirs}" in steps_after(tree) or ours == "exports"
    return is_own and not (is_minified or is_renamed or is_owner)


def _play_one_part(*names: Tree) -> bool:
    return len({name.parent.type for name in names if name.parent}) == 1


def _operator_differs(build: Build, tree: Tree, source: Source, first: Tree) -> bool:
    right = field(tree, "right")
    if right and text_of(bare(right)).startswith("("):  # A bracket has no sure place.
        return False
    place = build.places.exactly(bare(right).start_byte) if right else None
    for original in ancestors(first):
        if original.start_byte != first.start_byte:
            break
        theirs = field(original, "right")
        if original.type != tree.type:
            continue
        if not right or (theirs and place == (source, bare(theirs).start_byte)):
            operators = {unquoted(field(t, "operator")) for t in (tree, original)}
            return len(operators) == 2 and operators <= _OPERATORS
    return False


def _is_kept_whole(original: Tree, generated: Tree) -> bool:
    """Tell whether a number stands where no tool would fold it into another."""
    while original.parent and text_of(original.parent) == "-" + text_of(original):
        original = original.parent
    holder, ours = original.parent or original, generated.parent or generated
    if text_of(ours).startswith(("void", "!")):
        return False
    operator = text_of(field(holder, "operator"))
    if holder.type != "binary_expression":
        return holder.type in _HOLDS_A_VALUE or bool(operator.endswith("="))
    others = [part for part in children(holder) if part != original]
    is_alone = not holder.parent or holder.parent.type != "binary_expression"
    reads_this = all(text_of(part).startswith("this.") for part in others)
    return reads_this and (operator in _COMPARISONS or is_alone) and ours.type == holder.type


def _value(number: str) -> float | str:
    digits = number.replace("_", "").removesuffix("n")
    try:
        return float(int(digits, 8 if re.fullmatch(r"0[0-7]+", digits) else 0))
    except (ValueError, OverflowError):
        return float(digits) if re.fullmatch(r"[\d.]+([eE][-+]?\d+)?", digits) else digits
