"""The choices that make up a cure for one contact, and which of them to try first."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from carom.run.measured import Outline
from carom_games.patches import CannotSpell
from carom_games.repair.contacts import Contact
from carom_games.repair.cures import ends, guards, hitboxes, several, sides
from carom_games.repair.cures.cure import Cure, Draft
from carom_games.repair.trials import Fired, Trial
from carom_games.shots.rig import Rig


class Recipe(NamedTuple):
    hitbox: hitboxes.Hitbox = ""
    guard: guards.Guard = ""
    pushes: bool = False
    ends: bool = False
    side: sides.Rule = ""
    turn: sides.Turn = "alike"
    once: several.Once = ""
    nearest: several.Nearest = ""
    steps_back: bool = False


_CHOICES: dict[str, dict[str, Sequence[object]]] = {
    "brick": {
        "turn": ("alike", "plain", "after"),
        "side": ("", "level", "depth"),
        "nearest": ("", "now", "before"),
        "once": ("", "break", "flag"),
        "steps_back": (False, True),
        "hitbox": ("", "box", "touch", "circle"),
    },
    "paddle": {
        "guard": ("", "first", "last"),
        "hitbox": ("", "along", "box", "swept", "circle"),
        "pushes": (False, True),
        "ends": (False, True),
    },
    "wall": {"guard": ("", "first", "last")},
}
"""The simplest of each comes first."""
_OF_HITBOXES = {"no-bounce", "phantom", "tunnel"}


class CureMaker:
    """Makes the cures for one contact."""

    def __init__(
        self, rig: Rig, contact: Contact, others: Sequence[Contact], outlines: Sequence[Outline]
    ) -> None:
        self._rig, self._contact, self._others = rig, contact, others
        facts = (o.fact for o in outlines if o.surface == contact.surface and not o.is_harmless)
        self._fact = next(filter(None, facts), "")
        self.choices = dict(_CHOICES[contact.surface])
        if self._fact and "hitbox" in self.choices:  # to leave it is then the last resort
            self.choices["hitbox"] = tuple(dict.fromkeys(("box", *self.choices["hitbox"][1:], "")))

    def first_guesses(self, failing: Sequence[Fired]) -> Iterator[Recipe]:
        """Yield recipes for these shots. The search starts at the first that can be written."""
        guess = Recipe(hitbox="box" if self._fact else "")
        wrong_sides = any(fired.outcome.fault.startswith("wrong-side") for fired in failing)
        if self._contact.surface != "brick":
            jumps = any(fired.outcome.fault.startswith("teleport") for fired in failing)
            yield guess._replace(guard="first", ends=jumps and "ends" in self.choices)
        elif wrong_sides or self._contact.turns_one_axis:
            if self._contact.turns_one_axis:
                self.choices["side"] = ("level", "depth", "")
            # A loop that is a callback cannot be left with `break`.
            onces: tuple[several.Once, ...] = (
                ("break", "flag") if several.find_loop(self._contact) else ("",)
            )
            is_at_seams = any("two bricks" in fired.shot.aim for fired in failing)
            nearests: tuple[several.Nearest, ...] = ("before", "now", "") if is_at_seams else ("",)
            for nearest, once in product(nearests, onces):
                yield from (
                    guess._replace(side=rule, once=once, nearest=nearest)
                    for rule in ("level", "depth")
                )
        yield from (guess._replace(once="break"), guess._replace(once="flag"), guess, Recipe())

    def others(self, recipe: Recipe, choice: str, trial: Trial | None) -> list[Recipe]:
        """List the recipes that differ in one choice, and that may do better than this `trial`."""
        kinds = {f.outcome.fault.split()[0] for f in trial.failing} if trial else _OF_HITBOXES
        may_help = {
            "turn": bool(trial and (trial.harm or len(trial.failing) > len(trial.fixed))),
            "hitbox": bool(self._fact or recipe.hitbox or kinds & _OF_HITBOXES),
        }.get(choice, True)
        # Only harm can come of a part, so only then is one left out.
        options = (one for one in self.choices[choice] if one or (trial and trial.harm))
        return [recipe._replace(**{choice: one}) for one in options if may_help]  # type: ignore[arg-type]

    def plainer(self, recipe: Recipe, choice: str) -> list[Recipe]:
        options = self.choices[choice]
        earlier = options[: options.index(getattr(recipe, choice))]
        return [recipe._replace(**{choice: one}) for one in earlier]  # type: ignore[arg-type]

    def make(self, recipe: Recipe) -> Cure:
        """It raises `CannotSpell` if the game's code has no place for it."""
        draft, rig, contact = Draft(), self._rig, self._contact
        if recipe.hitbox:
            hitboxes.change_hitbox(draft, rig, contact, recipe.hitbox, self._fact)
        if recipe.side:
            sides.choose_side(
                draft, rig, contact, recipe.side, recipe.turn, recipe.steps_back, self._others
            )
        if recipe.guard:
            guards.add_guard(draft, rig, contact, recipe.guard)
        if recipe.pushes and recipe.guard and not recipe.ends:
            guards.add_push(draft, rig, contact)
        if recipe.ends:
            ends.bounce_off_ends(draft, rig, contact)
        if recipe.once:
            several.turn_once(draft, contact, recipe.once)
        if recipe.nearest:
            several.take_nearest(draft, rig, contact, recipe.nearest)
        if not draft.reasons:
            raise CannotSpell("")
        ranks = (
            list(options).index(getattr(recipe, name)) for name, options in self.choices.items()
        )
        return draft.finish()._replace(rank=sum(ranks))
