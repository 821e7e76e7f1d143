"""Choose the generated code to replace for a patch, so that no trace of the old code runs."""

from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.builds import replacing
from carom_games.runtimes.browser.builds.constants import constant_of
from carom_games.runtimes.browser.builds.diffs import Change
from carom_games.runtimes.browser.builds.program import TOP, Use, Variable
from carom_games.runtimes.browser.builds.replacing import BLOCKS, Edit
from carom_games.runtimes.browser.builds.revision import Revision, refusal
from carom_games.runtimes.browser.builds.shapes import (
    call_of,
    holds,
    is_constructor,
    is_type,
    wrapped,
)
from carom_games.runtimes.browser.builds.writer import named_function
from carom_games.runtimes.browser.syntax.scopes import Scopes, names_bound_by, scopes_of
from carom_games.runtimes.browser.syntax.trees import (
    DECLARATIONS,
    FUNCTIONS,
    Source,
    Tree,
    ancestors,
    children,
    field,
    function_around,
    text_of,
)


def plan_edits(revision: Revision) -> list[Edit]:
    """List edits that do not overlap, in the order of the code. It raises `CannotSpell`."""
    plan = _Plan(revision)
    changes = [(diff.old, change) for diff in revision.diffs.values() for change in diff.changes]
    # New variables come first, since the functions that use them need their names.
    for source, change in [pair for pair in changes if not plan.add_declarations(*pair)]:
        plan.follow(source, change)
    if changes:
        plan.check()
    edits: list[Edit] = []
    for edit in sorted(plan.edits, key=lambda edit: (edit.start, edit.start < edit.end, -edit.end)):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
        elif edit.end > edits[-1].end:
            raise CannotSpell("two of the patch's changes overlap in the build")
    return edits


class _Plan:
    def __init__(self, revision: Revision) -> None:
        self._revision, self._build = revision, revision.build
        self.edits: list[Edit] = []
        self._covered: list[Use] = []
        """The old functions and statements that will no longer run."""
        self._written: list[Tree] = []

    def add_declarations(self, source: Source, change: Change) -> bool:
        """Deal with a change that only gives a file new constants, variables or functions."""
        if change.holder.type != "program" or change.removed or source not in self._build.sources:
            return False
        edits: list[Edit] = []
        for statement in change.added:
            is_function = statement.type == "function_declaration"
            if not is_function and statement.type not in DECLARATIONS:
                return False
            for part in [statement] if is_function else children(statement):
                name = text_of(field(part, "name"))
                is_known = name in scopes_of(source).top.bindings
                if is_known or Variable("", TOP, name) in self._revision.old_uses:
                    raise refusal(source, change.holder, f"{name} already means something else")
                added = [] if is_function else replacing.add_variable(self._revision, source, part)
                if added is None:
                    return False
                edits += added
        self.edits += edits
        return True

    def follow(self, source: Source, change: Change) -> None:
        holder = change.holder
        parts = [part for part in change.removed if part != field(holder, "body")]
        is_inside = holder.type == "arrow_function" and all(part.is_named for part in parts)
        function = holder if is_inside else function_around(holder)
        if source not in self._build.sources:
            # It runs in another script, unless this one inlined it.
            outermost = [tree for tree in (holder, *ancestors(holder)) if tree.type in FUNCTIONS]
            for use in self._uses(source, outermost[-1]) if outermost else ():
                if not self._build.naming.is_kept(use):
                    self._cover_around(*use)
        elif holder.type == "class_body" and not function:
            self.edits += replacing.add_fields(self._revision, source, change)
        elif function:
            self._cover(source, function)
        elif _is_outer_block(holder):
            self._cover_run(source, holder, change.offset, change.removed)
        else:
            self._cover_around(source, holder)

    def check(self) -> None:
        """Refuse if anything that stays in the build rests on what the patch changes."""
        build, revision = self._build, self._revision
        for generated, source, original in build.links.words:
            is_renamed = generated.type == original.type == "property_identifier"
            if is_renamed and self.edits and generated.text != original.text:
                self._check_property(generated, source, original)
            is_left = not any(e.start <= generated.start_byte < e.end for e in self.edits)
            if is_left and any(_runs_in(use, source, original) for use in self._covered):
                raise refusal(source, original, "the build has a copy of this code elsewhere")
        for variable, uses in revision.old_uses.items():
            value = constant_of(build.program, variable)
            if value is None or value == constant_of(revision.program, revision.after(variable)):
                continue
            for use in uses:
                if not self._is_covered(*use) and not build.naming.is_kept(use):
                    raise refusal(*use, f"the build has inlined the value of {variable.name}")

    def _check_property(self, generated: Tree, source: Source, original: Tree) -> None:
        # Webpack shortens the names of exports, which are never members of `this` nor keys.
        owner = field(generated.parent, "object")
        if self._build.places.is_minified and (owner is None or owner.type == "this"):
            raise refusal(source, original, "the minifier has renamed properties")

    def _is_covered(self, source: Source, tree: Tree) -> bool:
        return any(use.source is source and holds(use.tree, tree) for use in self._covered)

    def _cover_around(self, source: Source, tree: Tree) -> None:
        """Replace the function or the outer statement that a node is in."""
        if function := function_around(tree):
            self._cover(source, function)
            return
        statement = next(t for t in (tree, *ancestors(tree)) if _is_outer_block(t.parent))
        self._cover_run(source, statement.parent or tree, statement.start_byte, [statement])

    def _cover(self, source: Source, function: Tree) -> None:
        if self._is_covered(source, function):
            return
        count = len(self._covered)
        self._covered.append(Use(source, function))
        try:
            self._replace(source, function)
        except CannotSpell as cause:
            del self._covered[count:]
            try:
                self._cover_around(source, function)
            except CannotSpell:
                raise cause from None

    def _replace(self, source: Source, function: Tree) -> None:
        revision = self._revision
        copies = self._build.links.copies.get(function.id, [])
        uses = self._uses(source, function)
        if not copies and _name_of(function) is None:
            raise refusal(source, function, "the build has inlined this function, or left it out")
        callers = [use for use in uses if not self._build.naming.is_kept(use)]
        is_moved = len(copies) == len(callers) == len(uses) == 1 and _name_of(copies[0]) is None
        if not all(self._gets_its_arguments(source, function, copy) for copy in copies):
            if call_of(function):
                raise refusal(source, function, "the minifier has dropped an argument of this")
            calls = [use for use in uses if call_of(use.tree) and use not in callers]
            is_moved = is_moved and not call_of(copies[0])
            callers += calls
        if is_moved:
            try:
                self.edits.append(replacing.replace_function(revision, source, function, copies[0]))
            except CannotSpell:
                if not function_around(uses[0].tree):
                    raise
            else:
                return
        for caller in callers:
            self._cover_around(*caller)
        replace = replacing.replace_function
        if is_constructor(function):
            replace = replacing.replace_constructor
        for copy in copies:
            if not any(e.start <= copy.start_byte and copy.end_byte <= e.end for e in self.edits):
                self.edits.append(replace(revision, source, function, copy))

    def _cover_run(self, source: Source, block: Tree, offset: int, removed: list[Tree]) -> None:
        """Replace some statements, with every changed one beside them."""
        diff = self._revision.diffs.get(source.file)
        olds = [s for s in children(block) if not is_type(s)]
        news = [s for s in children(self._revision.counterpart(source, block)) if not is_type(s)]
        run = [statement for statement in removed if statement in olds]
        if not run:
            # New statements are placed by a neighbour, which the build will not have moved.
            before = [s for s in olds if s.end_byte <= offset][-1:]
            after = [s for s in olds if s.start_byte >= offset][:1]
            run = [s for s in before + after if _stays_in_place(s)][:1]
        if not run:
            raise refusal(source, block, "the build has no place for the new statement")
        if all(self._is_covered(source, statement) for statement in run):
            return
        pairs = [diff.counterpart(statement) if diff else statement for statement in olds]
        first, last = olds.index(run[0]), olds.index(run[-1]) + 1
        while first and pairs[first - 1] is None:
            first -= 1
        while last < len(olds) and pairs[last] is None:
            last += 1
        start = news.index(pair) + 1 if first and (pair := pairs[first - 1]) else 0
        end = news.index(pair) if last < len(olds) and (pair := pairs[last]) else len(news)
        if diff and self._would_repeat(source, news[start:end]):
            raise refusal(source, run[0], "two of its changes are too close together")
        self.edits.append(
            replacing.replace_statements(self._revision, source, olds[first:last], news[start:end])
        )
        self._written += news[start:end]
        self._covered += [Use(source, statement) for statement in olds[first:last]]

    def _would_repeat(self, source: Source, new: list[Tree]) -> bool:
        """Tell whether another edit has written one of the new statements."""
        program, newer = self._revision.program, self._revision.newer(source)
        names = [field(p, "name") for s in new if s.type in DECLARATIONS for p in children(s)]
        variables = {program.variable_of(newer, name) for name in names if name}
        return bool(variables & self._revision.added.keys()) or any(s in self._written for s in new)

    def _uses(self, source: Source, function: Tree) -> list[Use]:
        """List where other code names a function."""
        name = _name_of(function)
        variable = name and self._build.program.variable_of(source, name)
        uses = self._revision.old_uses.get(variable, []) if variable else []
        return [use for use in uses if use.source is not source or not holds(function, use.tree)]

    def _gets_its_arguments(self, source: Source, function: Tree, copy: Tree) -> bool:
        """Tell whether its callers pass all it will read. Minifiers drop what is not read."""
        if not self._build.places.is_minified:
            return True
        new = self._revision.counterpart(source, function)
        wanted = _read_parameters(scopes_of(self._revision.newer(source)), new)
        given = _read_parameters(self._build.scopes, copy)
        return len(wanted) == len(given) and all(
            g or not w for w, g in zip(wanted, given, strict=True)
        )


def _name_of(function: Tree) -> Tree | None:
    """Give the variable that a function is declared as. A method has none."""
    holder = function if function.type.endswith("_declaration") else wrapped(function).parent
    name = field(holder, "name")
    return name if name and name.type == "identifier" and named_function(name) == function else None


def _read_parameters(scopes: Scopes, function: Tree) -> list[bool]:
    alone = field(function, "parameter")
    bindings = (
        [scopes.binding_of(name) for name in names_bound_by(parameter)]
        for parameter in ([alone] if alone else children(field(function, "parameters")))
    )
    return [any(binding and len(binding.uses) > 1 for binding in found) for found in bindings]


def _runs_in(covered: Use, source: Source, tree: Tree) -> bool:
    """Tell whether a node is in a covered statement, or in the body of a covered function."""
    if covered.source is not source or is_constructor(covered.tree):
        return False
    is_function = covered.tree.type in FUNCTIONS
    return holds((field(covered.tree, "body") if is_function else None) or covered.tree, tree)


def _is_outer_block(tree: Tree | None) -> bool:
    """Tell whether it is a file or the body of a namespace."""
    holder = tree.parent if tree else None
    return bool(tree and tree.type in BLOCKS and (not holder or holder.type == "internal_module"))


def _stays_in_place(statement: Tree) -> bool:
    kinds = ("expression_statement", "if_statement", "for_statement", *DECLARATIONS)
    return statement.type in kinds and children(statement)[0].type not in (
        "string",
        "internal_module",
    )
