"""Learn how generated code spells each of the author's variables.

A mapped name alone proves little: a compiler maps `config_1`, `_i` and a folded `317` to names
too. So a generated variable is the author's only if it is declared where theirs is.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from carom_games.runtimes.browser.builds.constants import constant_of, declared_part
from carom_games.runtimes.browser.builds.links import Link, Links
from carom_games.runtimes.browser.builds.program import TOP, Program, Use, Variable, is_exported
from carom_games.runtimes.browser.builds.shapes import (
    first_of_chain,
    is_written,
    member_after,
    owner_of_this,
    steps_after,
    wrapped,
)
from carom_games.runtimes.browser.syntax.scopes import NAMES, Binding, Scope, scopes_of
from carom_games.runtimes.browser.syntax.trees import Source, Tree, ancestors, bare, field, text_of

_TEMPORARY = re.compile(r"_[a-z]\d*|_\d+|__vite__.*")
_HELPER = re.compile(r"__[a-z][A-Za-z]+\d*")
_INLINED_MEMBER = re.compile(rb'(-?\b[\d.]+|"[^"\\\n]*") /\* ([\w$]+\.[\w$]+) \*/')


class Spelling(NamedTuple):
    name: str
    binding: Binding | None
    """What the name must stand for. None for a global."""
    steps: str = ""
    """What follows the name, such as `.Court`."""


class Naming:
    def __init__(self, program: Program, links: Links) -> None:
        self.program, self.links = program, links
        self.names: dict[Binding, str] = {}
        """The author's name for each generated variable that is theirs."""
        self.spellings: dict[Variable, list[Spelling]] = defaultdict(list)
        self._linked: dict[int, list[Spelling]] = defaultdict(list)
        groups: dict[Spelling, list[Link]] = defaultdict(list)
        for link in (link for link in links.words if link.generated.type in NAMES):
            name = Spelling(text_of(link.generated), links.binding_of(link.generated))
            self._linked[link.original.id].append(name)
            if _is_name(link.original):
                groups[name].append(link)
        claimed = {name for name, group in groups.items() if self._claim(name, group)}
        self._drop_temporaries()
        for name, group in groups.items():
            if name.binding in self.names or name not in claimed:
                self._learn_paths(name, group)

    def spell(self, variable: Variable, at: Scope) -> str | None:
        """Give an expression for it, be that its name or its constant value."""
        return self.reach(variable, at) or self.inlined(variable, self.program, variable)

    def reach(self, variable: Variable, at: Scope) -> str | None:
        """Give an expression that reads or writes the variable itself."""
        known = self.spellings.get(variable, [])
        seen = [s for s in known if self.links.find(s.name, at) is s.binding]
        if seen and not self._is_ambiguous(variable, seen):
            depths = {scope: depth for depth, scope in enumerate(at.outward())}
            name, _, steps = min(
                seen,
                key=lambda s: (len(s.steps), depths.get(s.binding.scope, 0) if s.binding else 0),
            )
            return f"({name}{steps})" if "()" in steps else name + steps
        outer, dot, last = variable.name.rpartition(".")
        if dot and last in self.program.spaces.get(space := variable._replace(name=outer), ()):
            owner = None if self._is_const_enum(variable) else self.reach(space, at)
            return owner and f"{owner}.{last}"
        is_global = not (variable.file or dot or known)
        return variable.name if is_global and not self.links.find(variable.name, at) else None

    def inlined(self, variable: Variable, program: Program, there: Variable) -> str | None:
        """Give its constant value in `program`, where it is `there`."""
        owner, members = declared_part(program, there)
        if owner not in program.declared:
            return self._noted_value(variable)
        source, binding = program.declared[owner]
        is_fixed = binding.kind == "function" or (binding.kind == "const" and not members)
        # Another script may change a variable or an object that is still there.
        is_gone = not self.spellings.get(variable._replace(name=owner.name)) and (
            source in program.sources or variable in self.program.uses
        )
        return constant_of(program, there) if is_fixed or is_gone else None

    def is_kept(self, use: Use) -> bool:
        """Tell whether the build still names the variable there, and has not inlined it."""
        first = first_of_chain(use.tree)
        found = [*self._linked.get(first.id, ())]
        if last := field(use.tree, "property"):
            found += self._linked.get(last.id, ())
        if not found or not self.links.places.is_minified:
            return bool(found)
        owners = [variable for variable, _ in self.program.chain(use.source, first)]
        owners.append(owners[0]._replace(name=owners[0].name.rpartition(".")[0]))
        known = {s._replace(steps="") for owner in owners for s in self.spellings.get(owner, ())}
        return known.issuperset(found)

    def this_at(self, near: Tree, at: Scope) -> str | None:
        """Give what stands for the `this` of a node of the source."""
        owner, holder = owner_of_this(near), owner_of_this(at.tree)
        if owner is None or holder is None:
            return None
        selves = self.links.selves.get(owner.id, [])
        aliases = [found for found in selves if isinstance(found, Binding)]
        # In a derived ES5 constructor only `_this` is the object.
        for alias in aliases:
            if self.links.find(alias.name, at) is alias:
                return alias.name
        original = self.links.original_of(
            holder if holder.type != "class_body" else at.function.tree
        )
        is_copy = original and original[1].type != "arrow_function"
        is_same = is_copy and original and owner_of_this(original[1]) == owner
        return "this" if is_same or holder.id in selves else None

    def _claim(self, name: Spelling, group: list[Link]) -> bool:
        """Take a generated variable for one of the author's, if it is that."""
        link = name.binding and self._declaring_link(name.binding, group)
        if not name.binding or not link:
            return False
        variable = self.program.variable_of(link.source, link.original)
        uses = [u for u in group if self.program.variable_of(u.source, u.original) == variable]
        if self._is_one_property(name.binding, variable, uses):
            members = {step for use in uses for step in steps_after(use.original)[:1]}
            if len(members) == 1:
                self.spellings[self.program.member(variable, members.pop()[1:])].append(name)
        else:
            self.names[name.binding] = text_of(link.original)
            self.spellings[variable].append(name)
        return True

    def _declaring_link(self, binding: Binding, group: list[Link]) -> Link | None:
        alike = next((link for link in group if text_of(link.original) == binding.name), None)
        if alike and not self.links.places.is_minified:
            return alike
        if own := next((link for link in group if link.generated == binding.declaration), None):
            return own if _is_declaration(own.source, own.original) else None
        # The `t` of `{x: t}` has no segment of its own.
        place = self.links.places.locate(binding.declaration.start_byte)
        for link in group:
            theirs = scopes_of(link.source).binding_of(link.original)
            if theirs and theirs.kind != "import" and place and place[0] is link.source:
                holder = theirs.declaration.parent or theirs.declaration
                if holder.start_byte <= place[1] <= theirs.declaration.start_byte:
                    return link
        return None

    def _is_one_property(self, binding: Binding, variable: Variable, uses: list[Link]) -> bool:
        """Tell whether a minifier split an object into variables, and this is one of them."""
        declared = self.program.declared.get(variable)
        theirs = declared and field(declared[1].declaration.parent, "value")
        if not theirs or bare(theirs).type != "object" or not self.links.places.is_minified:
            return False
        read = [use for use in uses if member_after(use.original)]
        if read:
            return all(steps_after(u.generated)[:1] != steps_after(u.original)[:1] for u in read)
        value = field(binding.declaration.parent, "value")
        return value is not None and bare(value).type != "object"

    def _drop_temporaries(self) -> None:
        """Forget the `_b` of `var _b = _a.x, x = _b === void 0 ? 1 : _b`."""
        for spellings in self.spellings.values():
            for spelling in [s for s in spellings if _TEMPORARY.fullmatch(s.name)]:
                if len(spellings) > 1 and spelling.binding in self.names and spelling.binding:
                    spellings.remove(spelling)
                    del self.names[spelling.binding]

    def _learn_paths(self, name: Spelling, group: list[Link]) -> None:
        """Learn such spellings as `config_1.WIDTH`, and those of a library's exports."""
        declaration = name.binding and name.binding.declaration
        is_temporary = name.binding not in self.names and any(
            link.generated == declaration or is_written(link.generated) for link in group
        )
        if (name.binding and is_temporary) or _HELPER.fullmatch(name.name):
            return
        for link in group:
            own = scopes_of(link.source).binding_of(link.original)
            if own and own.kind != "import" and not is_exported(own):
                continue
            steps = steps_after(link.generated)
            for variable, tree in self.program.chain(link.source, link.original):
                theirs = steps_after(tree)
                step = steps[0] if steps and steps[1:] == theirs else ""
                fits = (step or steps == theirs) and self._is_path(name, step, variable, tree)
                if fits and name._replace(steps=step) not in self.spellings[variable]:
                    self.spellings[variable].append(name._replace(steps=step))
                if variable.name != "*":
                    break

    def _is_path(self, name: Spelling, step: str, variable: Variable, use: Tree) -> bool:
        """Tell whether a name and a step can be the variable, and not code made around it."""
        if not variable.file and variable not in self.program.declared:
            # It may be of a namespace that another script adds to.
            return step == f".{variable.name}" if step else name.name == variable.name
        if name.binding in self.names or (name.binding is None and name.name != "exports"):
            return False
        if not step:
            return variable not in self.program.declared
        # A minifier turns `const a = b; a.c` into `b.c`.
        is_copied = field(wrapped(use).parent, "value") == wrapped(use)
        is_plain = step == "()" or (step[0] == "." and step not in (".apply", ".call", ".bind"))
        return is_plain and not (is_copied and self.links.places.is_minified)

    def _is_ambiguous(self, variable: Variable, seen: list[Spelling]) -> bool:
        """Tell whether it is of a function that was inlined more than once."""
        declared = self.program.declared.get(variable)
        function = declared and variable.scope != TOP and declared[1].scope.function.tree
        if not declared or not function or not function.parent or not seen[0].binding:
            return False
        if len({s.binding.scope for s in seen if s.binding}) < len(seen):
            return not any(s.steps for s in seen) and declared[1].kind != "function"
        homes = [s.binding.declaration for s in seen if s.binding]
        copies = self.links.copies.get(function.id, [])
        if any(outer in copies for home in homes for outer in ancestors(home)):
            return False
        name = field(function, "name") or field(function.parent, "name")
        owner = name and name.type == "identifier" and self.program.variable_of(declared[0], name)
        return bool(owner and len(self.program.uses.get(owner, ())) > 1)

    def _is_const_enum(self, variable: Variable) -> bool:
        holder = self.program.declared[variable][1].declaration.parent
        return text_of(holder).startswith("const enum")

    def _noted_value(self, variable: Variable) -> str | None:
        """Read `2 /* Mode.Wild */`, which tsc writes for an enum of a file that is not at hand."""
        if "." not in variable.name:
            return None
        noted = _INLINED_MEMBER.finditer(self.links.places.code)
        return next((f"({n[1].decode()})" for n in noted if n[2].decode() == variable.name), None)


def _is_name(tree: Tree) -> bool:
    """Tell a variable's name, which a class's is, from a property's or a type's."""
    if tree.type == "type_identifier":
        return tree.parent is not None and tree.parent.type.endswith("class_declaration")
    return tree.type in NAMES


def _is_declaration(source: Source, name: Tree) -> bool:
    binding = scopes_of(source).binding_of(name)
    return (binding and binding.declaration == name) or field(name.parent, "name") == name
