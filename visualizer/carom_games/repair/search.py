"""Choose the cure for one problem, by firing its shots at each candidate."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from carom_games import interrupts
from carom_games.patches import CannotSpell, Editor
from carom_games.repair.cures.cure import Cure
from carom_games.repair.recipes import CureMaker, Recipe
from carom_games.repair.trials import Trial

Files = dict[str, bytes]
_MOST_TRIALS = 24
"""For one problem. It is a count and not a time, so that the patch is the same on any machine."""
_AT_ONCE = 2


class Candidate(NamedTuple):
    cure: Cure
    files: Files
    trial: Trial
    size: int
    """The letters in the lines that it adds."""

    @property
    def cost(self) -> tuple[int, int, int]:
        """A shot that is made worse counts double. Of two that are as good, the plainer wins."""
        trial = self.trial
        wrong = len(trial.failing) + trial.played_left + 2 * len(trial.harms)
        return wrong + trial.unjudged * bool(trial.harm), self.cure.rank, self.size

    @property
    def is_proven(self) -> bool:
        return is_proven(self.trial)


def is_proven(trial: Trial) -> bool:
    """Tell whether a patch harms no shot, and cures most of the cases of some kind of fault."""
    fixed = Counter(old.outcome.fault for old, _ in trial.fixed)
    left = Counter(old.outcome.fault for old in trial.failing)
    cures = any(count > left[kind] for kind, count in fixed.items())
    return not trial.harm and (cures or trial.played > 2 * trial.played_left)


def describe_refusal(harm: str) -> str:
    if not harm:
        return "The best cure did not hold on fresh shots."
    return f"The best cure that was tried is refused. {harm.rstrip('.')}."


class Search:
    def __init__(self, editor: Editor, sources: Files, try_patch: Callable[[Files], Trial]) -> None:
        self._editor, self._sources, self._try_patch = editor, sources, try_patch
        self._tried: dict[tuple[bytes, ...], Candidate] = {}
        self._unwritten = ""

    @property
    def best(self) -> Candidate | None:
        proven = (one for one in self._tried.values() if one.is_proven)
        return min(proven, key=lambda one: one.cost, default=None)

    @property
    def why_none(self) -> str:
        if not self._tried:
            return f"No cure could be written, since {self._unwritten}." if self._unwritten else ""
        helpful = [one for one in self._tried.values() if one.trial.fixed or one.trial.harm]
        nearest = min(helpful, key=lambda one: one.cost, default=None)
        if nearest and nearest.trial.harm:
            return describe_refusal(nearest.trial.harm)
        return "No cure that was tried clears it."

    def try_cures(self, cures: Iterable[Cure]) -> None:
        for cure in cures:
            tried = self._try([cure])[0]
            if tried and not tried.cost[0]:
                return

    def climb(self, maker: CureMaker, guesses: Iterable[Recipe]) -> Recipe:
        """Change one choice at a time, for as long as that helps. Give the last recipe."""
        pairs = ((guess, self._try_recipes(maker, [guess])[0]) for guess in guesses)
        recipe, now = next((pair for pair in pairs if pair[1]), (Recipe(), None))

        def take_best(options: list[Recipe]) -> None:
            nonlocal recipe, now
            for other, tried in zip(options, self._try_recipes(maker, options), strict=True):
                if tried and (now is None or tried.cost < now.cost):
                    recipe, now = other, tried

        start = None
        while start != recipe:
            start = recipe
            for choice in maker.choices:
                if now is None or now.cost[0]:
                    take_best(maker.others(recipe, choice, now and now.trial))
        for choice in maker.choices:
            take_best(maker.plainer(recipe, choice))
        return recipe

    def _try_recipes(self, maker: CureMaker, recipes: Sequence[Recipe]) -> list[Candidate | None]:
        return self._try([partial(maker.make, recipe) for recipe in recipes])

    def _try(self, cures: Sequence[Cure | Callable[[], Cure]]) -> list[Candidate | None]:
        """Give None for one that cannot be written, or that is past the limit."""
        keys: list[tuple[bytes, ...]] = []
        new: dict[tuple[bytes, ...], tuple[Cure, Files]] = {}
        for one in cures:
            try:
                cure = one() if callable(one) else one
                files = self._editor.apply(cure.changes)
            except CannotSpell as why:
                self._unwritten = self._unwritten or str(why)
                keys.append(())
                continue
            keys.append(key := tuple(files.values()))
            if key not in self._tried and len(self._tried) + len(new) < _MOST_TRIALS:
                new.setdefault(key, (cure, files))
        interrupts.check()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            trials = pool.map(self._try_patch, (files for _, files in new.values()))
            for (key, (cure, files)), trial in zip(new.items(), trials, strict=True):
                added = (
                    {*new.splitlines()} - {*self._sources[f].splitlines()}
                    for f, new in files.items()
                )
                code = (line.strip().partition(b"#")[0] for lines in added for line in lines)
                self._tried[key] = Candidate(cure, files, trial, sum(map(len, code)))
        return [self._tried.get(key) for key in keys]
