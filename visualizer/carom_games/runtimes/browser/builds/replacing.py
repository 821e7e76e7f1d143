"""Make the edit to generated code that gives one function or statement its new source."""

import re
from typing import NamedTuple

from carom_games.runtimes.browser.builds.constants import constant_of
from carom_games.runtimes.browser.builds.diffs import Change
from carom_games.runtimes.browser.builds.links import Link, authors_nodes
from carom_games.runtimes.browser.builds.revision import Revision, refusal
from carom_games.runtimes.browser.builds.shapes import (
    FIELDS,
    has_token,
    holds,
    is_type,
    tokens_of,
)
from carom_games.runtimes.browser.builds.writer import Piece, Stretch, Writer, fresh_name
from carom_games.runtimes.browser.syntax.scopes import Scope, scopes_of
from carom_games.runtimes.browser.syntax.trees import Source, Tree, children, field, text_of, walk

BLOCKS = ("program", "statement_block")
_PLAIN_VALUE = re.compile(r"-?[\d.]+|true|false|null|undefined|-?Infinity|NaN|\[\]|''|\"\"")


class Edit(NamedTuple):
    start: int
    end: int
    pieces: list[Piece]


def replace_function(revision: Revision, source: Source, old: Tree, copy: Tree) -> Edit:
    """Give a generated function new parameters and a new body. It keeps its name and its kind."""
    new, newer = revision.counterpart(source, old), revision.newer(source)
    if any(has_token(new, word) != has_token(copy, word) for word in ("async", "*")):
        raise refusal(source, old, "the build has rewritten this async function or generator")
    scope = revision.build.scopes.by_tree[copy.id]
    name = field(copy, "name")
    own = {n: binding for n, binding in scope.bindings.items() if binding.declaration == name}
    writer = Writer(revision, old, Scope(copy.parent or copy, scope.parent, own))
    writer.function, writer.has_own_this = new, copy.type != "arrow_function"
    head, body = _parameters(new), field(new, "body") or new
    stretch = Stretch(newer, head.start_byte, new.end_byte)
    needs_brackets = head.type != "formal_parameters"
    needs_return = body.type != "statement_block" and writer.has_own_this
    writer.add("(" * needs_brackets, newer, head)
    writer.write(stretch, head)
    writer.add(")" * needs_brackets + ("" if writer.has_own_this else " => "), newer, head)
    writer.add("{ return " * needs_return, newer, body)
    writer.write(stretch, body)
    writer.add("; }" * needs_return, newer, body)
    return Edit(_parameters(copy).start_byte, copy.end_byte, writer.finish())


def replace_constructor(revision: Revision, source: Source, old: Tree, copy: Tree) -> Edit:
    """Replace what follows `super()`, and keep the fields that a compiler moved in before it."""
    new = revision.counterpart(source, old)
    (old_head, old_run), (new_head, new_run) = _split_constructor(old), _split_constructor(new)
    if old_head != new_head:
        raise refusal(source, old, "it changes a constructor's parameters or its call of super")
    body = field(copy, "body") or copy
    parts = [part for statement in children(body) for part in _split_commas(statement)]
    end = body.end_byte - 1
    if parts and copy.type != "method_definition" and text_of(parts[-1]).startswith("return"):
        returned = parts.pop()
        if [part.type for part in children(returned)] != ["identifier"]:
            raise refusal(source, old, "the build has merged this constructor's statements")
        end = returned.start_byte

    def origin(link: Link) -> str:
        if link.source is not source or not holds(old.parent or old, link.original):
            return "inlined"
        return "body" if any(holds(s, link.original) for s in old_run) else "fields"

    links = [link for link in revision.build.links.words if holds(body, link.generated)]
    origins = [{origin(link) for link in links if holds(part, link.generated)} for part in parts]
    first = next((i for i, found in enumerate(origins) if "body" in found), len(parts))
    if any("fields" in found for found in origins[first:]) or {"inlined"} in origins[:first]:
        raise refusal(source, old, "the build has merged this constructor's statements")
    scope = revision.build.scopes.by_tree[copy.id]
    writer = Writer(revision, old, scope)
    writer.add(";", revision.newer(source), field(new, "body") or new)
    _write_statements(writer, revision.newer(source), new_run)
    start = parts[first - 1].end_byte if first else body.start_byte + 1
    # What is kept may read an outer variable, which a new local must not hide.
    kept = frozenset(text_of(token) for token in tokens_of(copy) if token.start_byte < start)
    return Edit(start, end, writer.finish(kept))


def replace_statements(
    revision: Revision, source: Source, old: list[Tree], new: list[Tree]
) -> Edit:
    """Replace statements that are in no function."""
    build, newer = revision.build, revision.newer(source)
    if build.places.is_minified:
        raise refusal(source, old[0], "the minifier has merged the statements outside functions")
    for statement in old:  # What cannot be written cannot be taken away either.
        if statement.type.endswith(("import_statement", "export_statement", "class_declaration")):
            raise refusal(source, statement, "it changes an import, an export or a class")
    found: list[Tree] = []
    for tree in authors_nodes(build.root, build.places):
        is_inner = found and holds(found[-1], tree)
        if is_inner or tree.is_extra or not tree.parent or tree.parent.type not in BLOCKS:
            continue
        place = build.places.exactly(tree.start_byte)
        if place and place[0] is source and old[0].start_byte <= place[1] < old[-1].end_byte:
            found.append(tree)
    beside = children(found[0].parent) if found else []
    if not found or beside[beside.index(found[0]) :][: len(found)] != found:
        raise refusal(source, old[0], "the build has moved this statement, or left it out")
    at = build.scopes.around(found[0])
    writer = Writer(revision, old[0], at)
    for scope in scopes_of(newer).around(new[0]).outward() if new else ():
        for name in scope.bindings:
            variable = revision.program.find(newer, name, new[0])
            if build.naming.spellings.get(revision.before(variable)):
                writer.keeps.add(variable)
    _write_statements(writer, newer, new)
    taken = frozenset(name for scope in at.outward() for name in scope.bindings)
    return Edit(found[0].start_byte, found[-1].end_byte, writer.finish(taken))


def add_variable(revision: Revision, source: Source, declarator: Tree) -> list[Edit] | None:
    """Declare a file's new variable at the top of the build. None if its value is not plain."""
    newer, name = revision.newer(source), field(declarator, "name") or declarator
    variable = revision.program.variable_of(newer, name)
    if name.type == "identifier" and constant_of(revision.program, variable):
        return []
    value = text_of(field(declarator, "value")) or "undefined"
    if name.type != "identifier" or not _PLAIN_VALUE.fullmatch(value):
        return None
    taken = set(re.findall(r"[\w$]+\$\d+", revision.build.code.decode(errors="replace")))
    spelled = fresh_name(text_of(name), taken | set(revision.added.values()))
    revision.added[variable] = spelled
    start = next(s for s in children(revision.build.root) if not _is_directive(s)).start_byte
    texts = (("let ", declarator.parent or name), (spelled, name), (f" = {value};", declarator))
    return [Edit(start, start, [Piece(text, newer, tree.start_byte) for text, tree in texts])]


def add_fields(revision: Revision, source: Source, change: Change) -> list[Edit]:
    """Add fields with plain values to a class."""
    added = [member for member in change.added if member.type != ";"]
    if any(member.type != ";" for member in change.removed) or not all(map(_is_plain_field, added)):
        raise refusal(source, change.holder, "it changes which members a class has")
    valued = [member for member in added if field(member, "value")]
    if not valued:
        return []
    copies = revision.build.links.copies
    bodies = {c.parent for member in children(change.holder) for c in copies.get(member.id, ())}
    body = bodies.pop() if len(bodies) == 1 else None
    if body is None or body.type != "class_body":
        raise refusal(source, change.holder, "the build has rewritten this class")
    newer = revision.newer(source)
    pieces = [
        Piece(f"{_field_name(m)} = {text_of(field(m, 'value'))};", newer, m.start_byte)
        for m in valued
    ]
    return [Edit(body.start_byte + 1, body.start_byte + 1, pieces)]


def _field_name(member: Tree) -> str:
    return text_of(field(member, "name") or field(member, "property"))


def _is_plain_field(member: Tree) -> bool:
    if member.type not in FIELDS or has_token(member, "static", "decorator"):
        return False
    value = text_of(field(member, "value")) or "undefined"
    return _field_name(member).isidentifier() and bool(_PLAIN_VALUE.fullmatch(value))


def _is_directive(statement: Tree) -> bool:
    is_string = [part.type for part in children(statement)] == ["string"]
    is_directive = statement.type == "expression_statement" and is_string
    return is_directive or statement.type == "hash_bang_line"


def _parameters(function: Tree) -> Tree:
    return field(function, "parameters") or field(function, "parameter") or function


def _write_statements(writer: Writer, source: Source, statements: list[Tree]) -> None:
    for statement in statements:
        writer.write(Stretch(source, statements[0].start_byte, statements[-1].end_byte), statement)


def _split_constructor(function: Tree) -> tuple[list[bytes | None], list[Tree]]:
    """Give its tokens up to the end of `super()`, and the statements after that."""
    statements = [s for s in children(field(function, "body")) if not is_type(s)]
    calls = [
        index + 1
        for index, statement in enumerate(statements)
        if any(text_of(field(tree, "function")) == "super" for tree in walk(statement))
    ]
    count = max(calls, default=0)
    head = (_parameters(function), *statements[:count])
    return [token.text for tree in head for token in tokens_of(tree)], statements[count:]


def _split_commas(statement: Tree) -> list[Tree]:
    inner = children(statement)[0] if statement.type == "expression_statement" else statement
    return children(inner) if inner.type == "sequence_expression" else [statement]
