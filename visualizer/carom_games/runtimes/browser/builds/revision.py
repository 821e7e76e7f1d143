"""The author's files after a patch, beside the build of those before it."""

from collections.abc import Mapping
from pathlib import PureWindowsPath

from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.builds.build import Build
from carom_games.runtimes.browser.builds.diffs import Diff
from carom_games.runtimes.browser.builds.program import TOP, Program, Variable
from carom_games.runtimes.browser.syntax.trees import Source, Tree, line_of


class Revision:
    def __init__(self, build: Build, files: Mapping[str, Source]) -> None:
        self.build = build
        old = build.program
        self.old_uses = old.uses  # This also finds the imported files that the map leaves out.
        self.diffs = {
            file: Diff(source, files[file])
            for file, source in old.files.items()
            if file in files and files[file].data != source.data
        }
        for diff in self.diffs.values():
            if diff.new.root.has_error:
                raise CannotSpell(f"Carom cannot parse {_name(diff.new)} with the patch in it")

        def find_source(entry: str) -> Source | None:
            found = old.find_source(entry)
            return (
                self.newer(old.files.get(found.file) or files.get(found.file, found))
                if found
                else None
            )

        self.program = Program([self.newer(s) for s in old.sources], old.entries, find_source)
        self.added: dict[Variable, str] = {}
        """The generated name of each variable that the patch adds to a file's top level."""

    def newer(self, source: Source) -> Source:
        return self.diffs[source.file].new if source.file in self.diffs else source

    def counterpart(self, source: Source, tree: Tree) -> Tree:
        """Give what a node of an old file has become."""
        found = self.diffs[source.file].counterpart(tree) if source.file in self.diffs else tree
        if found is None:
            raise refusal(source, tree, "the patch takes away what is around it")
        return found

    def before(self, variable: Variable) -> Variable:
        """Give the old program's variable for one of the new."""
        diff = self.diffs.get(variable.file) if variable.scope != TOP else None
        return variable._replace(scope=diff.backward(variable.scope)) if diff else variable

    def after(self, variable: Variable) -> Variable:
        diff = self.diffs.get(variable.file) if variable.scope != TOP else None
        return variable._replace(scope=diff.forward(variable.scope)) if diff else variable


def refusal(source: Source, tree: Tree, cause: str) -> CannotSpell:
    where = f"{_name(source)}:{line_of(tree)}"
    return CannotSpell(f"{where}: the patch cannot be tried without a rebuild, because {cause}")


def _name(source: Source) -> str:
    return PureWindowsPath(source.file).name
