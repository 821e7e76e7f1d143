"""Add probes to a script. Text is only inserted, and within its lines, so errors keep theirs.

The agent is `$c`. A function's `$f` is its depth among the game's calls, and `$sN` is the record of
a scope. An evaluator, `$e=>eval($e)`, lets the agent read and write whatever the code there can.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from carom_games.runtimes.browser.probes.scripts import PlainScript, Script
from carom_games.runtimes.browser.probes.sites import Sites, is_looped
from carom_games.runtimes.browser.syntax.references import assigns_in
from carom_games.runtimes.browser.syntax.scopes import Binding, Scope
from carom_games.runtimes.browser.syntax.statements import is_step
from carom_games.runtimes.browser.syntax.trees import (
    FUNCTIONS,
    LOOPS,
    Tree,
    ancestors,
    bare,
    children,
    field,
    is_inline,
    is_loop_body,
    text_of,
    walk,
)

_EVALUATOR = "$e=>eval($e)"
_LISTS = ("program", "statement_block", "switch_case", "switch_default")
_PLACES_OF_EFFECTS = {
    "binary_expression": ("right",),
    "ternary_expression": ("consequence", "alternative"),
}


class _Place(NamedTuple):
    scope: Scope
    record: str
    """The variable with the record of the nearest scope that has one."""
    returns: bool = False
    """A `return` here ends one of the game's calls."""


def add_probes(script: Script) -> bytes:
    """A script that cannot be parsed is left for the browser to complain of."""
    return script.code if script.root.has_error else _Rewriter(script).rewrite()


class _Rewriter:
    def __init__(self, script: Script) -> None:
        self._script, self._sites = script, Sites(script)
        self._inserts: list[tuple[int, str]] = []
        self._pending: list[Callable[[], object]] = []
        """What is left to do, the next last. A bundle's tree is too deep for recursion."""
        self._is_built = not isinstance(script, PlainScript)

    def rewrite(self) -> bytes:
        script = self._script
        top = _Place(script.scopes.top, "0")
        start = _after_directives(script.root)
        declared = self._sites.add_scope(top.scope, self._kept(top.scope))
        self._then(*(partial(self._visit, child, top) for child in children(script.root)))
        while self._pending:
            self._pending.pop()()
        for last in children(script.root)[-1:]:
            self._insert(last.end_byte, ";$c.leave(1);")
        facts = {"sites": self._sites.by_number, **self._find_names()}
        data = json.dumps(facts, separators=(",", ":")).replace("<", "\\u003c")
        opening = f";$c.load({data},{declared},{_EVALUATOR});"
        parts, at = list[bytes](), 0
        for offset, text in sorted([(start, opening), *self._inserts], key=lambda pair: pair[0]):
            parts += script.code[at:offset], text.encode()
            at = offset
        return b"".join([*parts, script.code[at:]])

    def _find_names(self) -> dict[str, list[str]]:
        """List the properties and the undeclared variables that the author's code assigns."""
        script, free = self._script, {name.id for name in self._script.scopes.free}
        found: dict[str, set[str]] = {"globals": set(), "looped": set(), "properties": set()}
        pending = [script.root]
        for tree in pending:
            pending += filter(self._is_authors, tree.named_children)
            if tree.type == "assignment_expression":
                for target in assigns_in(tree):
                    name = text_of(field(target, "property") or target)
                    is_global = target.id in free or text_of(field(target, "object")) == "window"
                    found["globals" if is_global else "properties"].add(name)
                    found["looped"].update([name] if is_global and is_looped(target) else [])
            elif tree.type == "field_definition":
                found["properties"].add(text_of(field(tree, "property")))
        return {kind: sorted(names) for kind, names in found.items()}

    def _is_authors(self, tree: Tree) -> bool:
        return self._script.has_authors_code(tree.start_byte, tree.end_byte)

    def _then(self, *jobs: Callable[[], object]) -> None:
        self._pending += reversed(jobs)

    def _insert(self, offset: int, text: str) -> None:
        self._inserts.append((offset, text))

    def _wrap(self, tree: Tree, before: str, after: str) -> None:
        """`after` comes once all that is inside has been done."""
        self._insert(tree.start_byte, before)
        self._then(partial(self._insert, tree.end_byte, after))

    def _visit(self, tree: Tree, place: _Place) -> None:
        if not tree.named_child_count and not is_step(tree):
            return
        if self._is_built and not self._is_authors(tree):
            return
        if is_step(tree):
            self._probe_statement(tree, place)
        kind, scope = tree.type, self._script.scopes.by_tree.get(tree.id)
        place = place._replace(scope=scope or place.scope)
        if kind in FUNCTIONS:
            return self._open_function(tree, place)
        if kind in LOOPS and (body := field(tree, "body")):
            header = (partial(self._visit, part, place) for part in children(tree) if part != body)
            return self._then(*header, partial(self._open_loop, tree, body, place))
        if kind == "statement_block" and scope:
            opening, place = self._open_scope(place, [scope])
            self._insert(tree.start_byte + 1, opening)
        elif kind == "class_body":
            self._open_class(tree)
        elif kind == "call_expression" and tree.children[0].type == "import":
            self._wrap(tree, "$c.hold(", ")")
        elif kind == "await_expression":
            self._open_await(tree, place)
        elif kind == "new_expression" and text_of(field(tree, "constructor")) == "Promise":
            for executor in children(field(tree, "arguments"))[:1]:
                self._wrap(executor, f"$c.promise({self._sites.add()},", ")")
        return self._then(*(partial(self._visit, child, place) for child in children(tree)))

    def _probe(self, tree: Tree, place: _Place, call: str = "at") -> str:
        found = self._sites.step_of(tree)
        site = self._sites.add_line(*found, place.scope) if found else None
        return f"$c.{call}($f,{site})&&$c.line({_EVALUATOR})" if site else ""

    def _probe_statement(self, tree: Tree, place: _Place) -> None:
        whole = tree
        while whole.parent and whole.parent.type in ("labeled_statement", "export_statement"):
            whole = whole.parent
        is_directive = tree.type == "expression_statement" and children(tree)[0].type == "string"
        holder = whole.parent.type if whole.parent else ""
        if holder != "arrow_function" and not is_directive and (probe := self._probe(tree, place)):
            if holder in _LISTS:
                self._insert(whole.start_byte, f";{probe};")
            else:
                self._wrap(whole, f"{{{probe};", "}")
        if tree.type == "return_statement" and place.returns:
            if values := children(tree):
                self._wrap(values[0], " $c.leave($f,(", "))")
            else:
                self._insert(tree.children[0].end_byte, " void $c.leave($f)")
        for part in _effects_in(tree) if self._is_built else ():
            if probe := self._probe(part, place):
                self._wrap(part, f" ({probe},", ")")

    def _open_function(self, function: Tree, place: _Place) -> None:
        body = field(function, "body")
        if body is None:
            return
        outside = [partial(self._visit, c, place) for c in children(function) if c != body]
        is_call = not is_inline(function)
        if not (is_call or is_loop_body(function)):
            return self._then(*outside, partial(self._visit, body, place))
        if is_call:
            owner = ",()=>this" * any(node.type == "this" for node in walk(body))
            opening = f"var $f=$c.enter({place.record}{owner});"
        else:
            statement = next(a for a in ancestors(function) if a.type == "expression_statement")
            opening = self._probe(statement, place, "lap") + ";"
        declared, inner = self._open_scope(place._replace(returns=is_call), [place.scope])
        if body.type == "statement_block":
            self._insert(_after_directives(body), f";{opening}{declared}")
            closing = partial(self._insert, body.end_byte - 1, ";$c.leave($f)" * is_call)
            inside = (partial(self._visit, child, inner) for child in children(body))
            return self._then(*outside, *inside, closing)
        leave = "$c.leave($f," if is_call else "("
        self._wrap(body, f"{{{opening}{declared}{self._probe(body, inner)};return {leave}(", "))}")
        return self._then(*outside, partial(self._visit, body, inner))

    def _open_loop(self, loop: Tree, body: Tree, place: _Place) -> None:
        own = [place.scope] if place.scope.tree == loop else []
        declared, inner = self._open_scope(place, own)
        self._wrap(body, f"{{{self._probe(loop, place, 'lap')};{declared}", "}")
        self._then(partial(self._visit, body, inner))

    def _open_scope(self, place: _Place, scopes: list[Scope]) -> tuple[str, _Place]:
        """Give the statement that makes its record, if it has variables that may outlast it."""
        if not (kept := [binding for scope in scopes for binding in self._kept(scope)]):
            return "", place
        site = self._sites.add_scope(scopes[0], kept)
        statement = f"const $s{site}=$c.scope({site},{place.record},{_EVALUATOR});"
        return statement, place._replace(record=f"$s{site}")

    def _kept(self, scope: Scope) -> list[Binding]:
        """List its variables that a later call may use. At the top of a script, that is all."""
        return [
            binding
            for binding in scope.bindings.values()
            if binding.kind != "import"
            and not (binding.declaration.parent == scope.tree and binding.kind == "function")
            and (not self._is_built or any(map(self._is_authors, binding.uses)))
            and (scope.parent is None or any(self._is_captured(u, scope) for u in binding.uses))
        ]

    def _is_captured(self, use: Tree, scope: Scope) -> bool:
        between = takewhile(lambda tree: tree != scope.tree, ancestors(use))
        is_own_name = (
            use.parent and use.parent.type in FUNCTIONS and use == field(use.parent, "name")
        )
        return not is_own_name and any(
            (tree.type in FUNCTIONS and not is_inline(tree)) or tree.type == "class_body"
            for tree in between
        )

    def _open_class(self, body: Tree) -> None:
        """Only code inside a class can reach its private fields."""
        names = (field(member, "property") for member in children(body))
        private = [n for n in names if n and n.type == "private_property_identifier"]
        fields = {self._script.private_name_of(name): text_of(name) for name in private}
        site = self._sites.add(fields=fields)
        self._insert(body.start_byte + 1, f"static{{$c.define(this,{site},{_EVALUATOR})}}")

    def _open_await(self, tree: Tree, place: _Place) -> None:
        """A function that waits keeps all its variables, as one that is a game's loop does."""
        function = place.scope.function
        scopes = takewhile(lambda scope: scope is not function.parent, place.scope.outward())
        own: dict[str, Binding] = {}
        for scope in (scope for scope in scopes if scope.parent):
            kept = self._kept(scope)
            own = {name: b for name, b in scope.bindings.items() if b not in kept} | own
        site = self._sites.add_scope(place.scope, list(own.values()), " await")
        if function.parent:  # it goes on with no caller
            self._wrap(tree, " $c.resume(", ",$f=1)")
        self._wrap(children(tree)[0], f" $c.wait($f,{site},{_EVALUATOR},", ")")


def _after_directives(block: Tree) -> int:
    """Find where code can be put without hiding a "use strict", or a `#!` line."""
    at = block.start_byte + 1 if block.type == "statement_block" else 0
    for statement in children(block):
        inner = children(statement)
        if statement.type != "hash_bang_line" and [node.type for node in inner] != ["string"]:
            return statement.start_byte if block.type == "program" else at
        at = statement.end_byte if statement.type.startswith(("expression", "hash")) else at
    return at


def _effects_in(statement: Tree) -> Iterator[Tree]:
    """Yield the parts that a minifier may have made of other statements, as in `a&&(b=c),d=e`."""
    pending = [
        part
        for part in children(statement)
        if part.type not in ("statement_block", "else_clause") and not is_step(part)
    ]
    if statement.parent and statement.parent.type == "arrow_function":
        pending = [statement]
    for tree in pending:
        inner = [field(tree, name) for name in _PLACES_OF_EFFECTS.get(tree.type, ())]
        if tree.type == "binary_expression":
            is_logic = text_of(field(tree, "operator")) in ("&&", "||")
            pending += filter(None, [field(tree, "left")] if is_logic else [])
            inner = inner if is_logic else []
        elif tree.type == "sequence_expression":
            inner = list(children(tree))
        elif tree.type == "variable_declarator":
            inner = [field(tree, "value")]
        elif tree.type == "parenthesized_expression":
            pending += children(tree)
        for part in filter(None, inner):
            pending.append(part)
            if bare(part).type not in (*FUNCTIONS, "class"):
                yield part
