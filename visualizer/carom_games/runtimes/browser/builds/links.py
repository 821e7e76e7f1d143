"""Pair the names and functions in generated code with the author's."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from carom_games.runtimes.browser.builds.shapes import (
    holds,
    owner_of_this,
    token_at,
    wrapped,
)
from carom_games.runtimes.browser.builds.source_maps import Place, Places
from carom_games.runtimes.browser.syntax.scopes import NAMES, Binding, Scope, Scopes
from carom_games.runtimes.browser.syntax.trees import (
    CLASSES,
    FUNCTIONS,
    Source,
    Tree,
    ancestors,
    field,
    function_around,
    text_of,
)

PRIVATE = "private_property_identifier"
_WORDS = frozenset((*NAMES, "this", "property_identifier", "type_identifier", PRIVATE))


class Link(NamedTuple):
    generated: Tree
    source: Source
    original: Tree


class Links:
    def __init__(self, root: Tree, scopes: Scopes, places: Places) -> None:
        self.scopes, self.places = scopes, places
        self.words: list[Link] = []
        """Each name, property or `this` that is mapped to one."""
        self._functions: list[Tree] = []
        self._classes: dict[str, list[tuple[Tree, Binding]]] = defaultdict(list)
        for tree in authors_nodes(root, places):
            if tree.type in ("function_declaration", "variable_declarator"):
                self._link_to_class(tree)
            if tree.type in _WORDS:
                place = places.exactly(tree.start_byte) or self._place_of_brackets(tree)
                original = place and token_at(place[0].root, place[1])
                if place and original and original.type in _WORDS:
                    self.words.append(Link(tree, place[0], _value_for(tree, original)))
            elif tree.type in FUNCTIONS:
                self._functions.append(tree)
            elif tree.type == "class" and (name := field(tree, "name")):
                # The name of a class expression is seen only inside it.
                binding = Binding(text_of(name), name, scopes.around(tree), "function")
                self._classes[binding.name].insert(0, (tree, binding))

    def binding_of(self, name: Tree) -> Binding | None:
        return self._or_class(self.scopes.binding_of(name), text_of(name), name)

    def find(self, name: str, at: Scope) -> Binding | None:
        """Give the generated variable that a name stands for in a scope."""
        return self._or_class(at.find(name), name, at.tree)

    def original_of(self, function: Tree) -> tuple[Source, Tree] | None:
        """Give the author's function that a generated one was made from."""
        body = field(function, "body") or function
        place = self.places.exactly(function.start_byte)
        place = place or next(self.places.between(function.start_byte, body.start_byte), None)
        if place is None:
            return self._arrow_with_body(body) if function.type == "arrow_function" else None
        source, offset = place
        token = source.root.descendant_for_byte_range(offset, offset + 1) or source.root
        for tree in (token, *ancestors(token)):
            if tree.type == "export_statement":
                tree = field(tree, "declaration") or field(tree, "value") or tree
            if tree.type in FUNCTIONS:
                return (source, tree) if offset < (field(tree, "body") or tree).start_byte else None
        return None

    @cached_property
    def copies(self) -> dict[int, list[Tree]]:
        """The generated functions for each of the author's, by the id of its node."""
        copies: dict[int, list[Tree]] = defaultdict(list)
        for function in self._functions:
            if original := self.original_of(function):
                known = copies[original[1].id]
                # One inside a copy is the compiler's own, as for `async` or a loop's closure.
                if not known or known[-1].end_byte < function.end_byte:
                    known.append(function)
        return dict(copies)

    @cached_property
    def selves(self) -> dict[int, list[Binding | int]]:
        """What stands for `this`, by the id of its owner in the source.

        That is a variable such as `_this`, or the id of an owner in the generated code.
        """
        selves: dict[int, list[Binding | int]] = defaultdict(list)
        for generated, _, original in self.words:
            if original.type != "this" or (owner := owner_of_this(original)) is None:
                continue
            if generated.type == "this" and (holder := owner_of_this(generated)):
                selves[owner.id].append(holder.id)
            elif (alias := self.binding_of(generated)) and _is_set_to_this(alias):
                selves[owner.id].insert(0, alias)
        return {owner: list(dict.fromkeys(found)) for owner, found in selves.items()}

    @cached_property
    def private_names(self) -> dict[tuple[int, str], str]:
        """The other name of each `#name`, both ways, by the id of its class's body and itself."""
        names = {}
        for generated, _, original in self.words:
            if generated.type == original.type == PRIVATE:
                names[private_key(generated)] = text_of(original)
                names[private_key(original)] = text_of(generated)
        return names

    def _link_to_class(self, declaration: Tree) -> None:
        """Link the variable or the function that ES5 has for a class, which tsc does not map."""
        name, place = field(declaration, "name"), self.places.locate(declaration.start_byte)
        token = token_at(place[0].root, place[1]) if place else None
        if not (name and place and token) or self.places.is_minified:
            return
        for tree in ancestors(token):
            tree = field(tree, "declaration") or tree
            if tree.type in CLASSES and (own := field(tree, "name")) and own.text == name.text:
                self.words.append(Link(name, place[0], own))
                return

    def _arrow_with_body(self, body: Tree) -> tuple[Source, Tree] | None:
        """Find the original of a `() => x`, in which Vite maps nothing before the `x`."""
        place = self.places.exactly(body.start_byte)
        token = token_at(place[0].root, place[1]) if place else None
        function = function_around(token) if token else None
        parameters = field(function, "parameters")
        is_bare = parameters is not None and not parameters.named_children
        if place and function and is_bare and function.type == "arrow_function":
            return place[0], function
        return None

    def _or_class(self, binding: Binding | None, name: str, near: Tree) -> Binding | None:
        for tree, own in self._classes.get(name, ()):
            if holds(tree, near):
                is_inner = binding and binding.scope.tree.start_byte >= tree.start_byte
                return binding if is_inner and binding and binding.scope.parent else own
        return binding

    def _place_of_brackets(self, name: Tree) -> Place | None:
        """Give the place of `(0, module.f)` or `(module())`, which webpack maps as a whole."""
        holder = name.parent
        if holder is None or holder.start_byte != name.start_byte or wrapped(holder) == holder:
            return None
        return self.places.exactly(wrapped(holder).start_byte)


def authors_nodes(root: Tree, places: Places) -> Iterator[Tree]:
    """Yield the named nodes with some of the author's code in them, in the order of the text."""
    pending = [root]
    while pending:
        if places.has_authors_code((tree := pending.pop()).start_byte, tree.end_byte):
            yield tree
            pending += reversed(tree.named_children)


def private_key(name: Tree) -> tuple[int, str]:
    """Identify a `#name` by the body of the class that declares it."""
    for body in (tree for tree in ancestors(name) if tree.type == "class_body"):
        for member in body.named_children:
            if text_of(field(member, "name") or field(member, "property")) == text_of(name):
                return body.id, text_of(name)
    return 0, text_of(name)


def _value_for(generated: Tree, original: Tree) -> Tree:
    """Give the second `a` of `{a: a}` for a variable. An earlier tool may have made it `{a}`."""
    is_key = generated.type in NAMES and field(original.parent, "key") == original
    value = field(original.parent, "value") if is_key else None
    return value if value and value.text == original.text else original


def _is_set_to_this(binding: Binding) -> bool:
    """Tell whether it is a `_this = this`, or a `_this = _super.call(this) || this`."""
    value = field(binding.declaration.parent, "value")
    if value and text_of(field(value, "operator")) == "||":
        value = field(value, "right")
    return value is not None and value.type == "this"
