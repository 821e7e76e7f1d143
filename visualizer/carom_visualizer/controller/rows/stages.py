"""Each test that the solver made in the step on show: a formula, its numbers and its verdict."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from carom.names import SOLVERS
from carom.run.run import is_waiting
from carom.trace import Check
from carom.wording import surface_name
from carom_visualizer.figure.formulas import (
    formula_lines,
    has_dots,
    symbols_in,
    verdict_role,
    worked,
)
from carom_visualizer.figure.glossary import SYMBOLS, meaning, short_meaning
from carom_visualizer.figure.moment import CheckKey, Moment
from carom_visualizer.figure.notation import Notation, shown
from carom_visualizer.figure.text import Span, with_maths
from carom_visualizer.workbench.bench import Workbench

_MOST_STAGES, _MOST_CHECKS = 40, 30


class CheckRow(NamedTuple):
    key: CheckKey
    heading: str | None
    role: str
    passed: bool | None
    working: list[tuple[Span, ...]]
    is_summary: bool
    """Its one line of working stands for several."""
    is_drawn: bool
    tips: list[str]
    """For each line of working, what its symbols mean."""
    givens: tuple[tuple[str, str], ...]
    """Each symbol that the working uses and does not work out, with what it means."""


class StageRow(NamedTuple):
    title: str
    note: str
    selected: bool
    is_ahead: bool
    """It comes after the stage on show, so only its title is listed."""
    shows_note: bool
    checks: list[CheckRow]
    more: str
    where: list[Span]
    """What the symbols mean that no earlier stage has used."""


def stage_rows(
    moment: Moment, notation: Notation, unfolded: Collection[CheckKey]
) -> list[StageRow]:
    stages, rows = moment.trace.stages if moment.trace else [], []
    known: set[tuple[str, str]] = set()
    for number, stage in enumerate(stages[:_MOST_STAGES]):
        selected = number == moment.stage
        is_ahead = moment.stage is not None and number > moment.stage
        checks = [
            _check_row(moment, (number, count), check, notation, (number, count) in unfolded)
            for count, check in enumerate(() if is_ahead else stage.checks[:_MOST_CHECKS])
        ]
        left_out = 0 if is_ahead else len(stage.checks) - len(checks)
        more = f"And {left_out} more tests." if left_out else ""
        if number == _MOST_STAGES - 1 < len(stages) - 1:
            more = f"{more} And {len(stages) - _MOST_STAGES} more stages. {stages[-1].note}".strip()
        shows_note = bool(stage.note) and not is_ahead and (selected or not stage.checks)
        title = f"{number + 1}   {stage.name}"
        where = where_line(checks, known)
        known.update(given for check in checks for given in check.givens)
        rows.append(
            StageRow(title, stage.note, selected, is_ahead, shows_note, checks, more, where)
        )
    return rows


def where_line(checks: Iterable[CheckRow], known: Collection[tuple[str, str]] = ()) -> list[Span]:
    """Say what the symbols in these tests mean, each once, less those that are `known`."""
    givens = dict.fromkeys(one for check in checks for one in check.givens if one not in known)
    spans = [
        span
        for name, words in givens
        for span in (Span(name, "muted", True), Span(f" is {words}. ", "muted"))
    ]
    return with_maths(spans)


def _check_row(
    moment: Moment, key: CheckKey, check: Check, notation: Notation, toggled: bool
) -> CheckRow:
    heading, role = None, verdict_role(check)
    if check.passed is not None or check.why:
        block, y_up = moment.blocks.get(check.name), moment.run.scene.y_axis == "up"
        name = check.name if block and not block.wall else surface_name(check.name, y_up)
        heading = ": ".join(filter(None, (name, check.why)))
    # The test that passed shows its working. One that failed shows its last line, until asked.
    folded = (check.passed is False and (check.minor or has_dots(check))) != toggled
    if is_summary := folded and has_dots(check):
        names = "dot1", "dot2", "ratio"
        dot1, dot2, ratio = (shown(check.values.get(name), notation.decimals) for name in names)
        dot1, dot2 = f"{notation.name('dot1')} {dot1}", f"{notation.name('dot2')} {dot2}"
        quotient = Span(dot1, "dot1"), Span(" / "), Span(dot2, "dot2")
        lines, formulas = [[*quotient, Span(" = "), Span(ratio, role, True)]], [" ".join(names)]
    else:
        shown_lines = slice(-1 if folded else 0, None)
        lines = [symbols + numbers for symbols, numbers in worked(check, notation)[shown_lines]]
        formulas = formula_lines(check)[shown_lines] or [" ".join(check.values)]
    working = [tuple(with_maths(line)) for line in lines]
    tips = [
        "\n".join(f"{notation.name(one)}: {meaning(one, check.values)}" for one in symbols)
        for symbols in (symbols_in(formula, check) for formula in formulas)
    ]
    # A user's solver may mean anything by its letters.
    is_ours = moment.run.solver in SOLVERS or not moment.run.has_solver
    givens = _givens(formulas, check, notation) if is_ours else ()
    return CheckRow(
        key, heading, role, check.passed, working, is_summary, bool(check.marks), tips, givens
    )


def _givens(formulas: list[str], check: Check, notation: Notation) -> tuple[tuple[str, str], ...]:
    worked_out = {formula.partition(" = ")[0] for formula in formulas}
    return tuple(
        (notation.name(symbol), short_meaning(symbol, check.values))
        for symbol in symbols_in("\n".join(formulas), check)
        if symbol in SYMBOLS and symbol not in worked_out
    )


def why_no_stages(bench: Workbench) -> str:
    if bench.playhead.playing:
        return "Pause, or slow down, to see the tests of a frame."
    if bench.frame == bench.run.first_frame:
        return (
            f"Frame {bench.frame} is the start, so nothing has been tested yet. "
            "Right takes a step, and N jumps to the next hit."
        )
    if is_waiting(bench.run):
        return "Waiting for the solver…"
    if bench.run.may_be_interrupted:
        return "Nothing was tested here: play began or went on in this frame, or the ball is out."
    return (
        "This solver writes no trace. Give step a third argument, trace; "
        "or press L to walk through its lines."
    )
