"""Every solver's verdict on the scene."""

from typing import NamedTuple

from carom.solvers import BUILT_IN
from carom_visualizer.sources import verdict
from carom_visualizer.workbench.bench import Workbench


class SolverRow(NamedTuple):
    name: str
    is_own: bool
    is_drawn: bool
    verdict: str
    role: str
    """"fail", "pass", or "muted" while it is not known."""
    tip: str


def agreement(bench: Workbench) -> str:
    """For compared solvers that have not differed."""
    is_whole = all(one.has_judged(bench.length) for one in (bench.analysis, *bench.rivals))
    return "They agree in every frame." if is_whole else "They agree so far."


def solver_rows(bench: Workbench) -> list[SolverRow]:
    own, rows = bench.run.solver, []
    for name in BUILT_IN if own in BUILT_IN else (own, *BUILT_IN):
        analysis = bench.derived.other(name)
        said, role, tip = "…", "muted", "Click to make it the solver"
        if faults := analysis.faults:
            said, role, tip = faults[0].kind, "fail", f"{verdict(faults)}. {faults[0].message}"
        elif analysis.has_judged(bench.length):
            said, role = "no fault", "pass"
        elif analysis.settled and bench.gesture:
            said, role = "none so far", "pass"
        is_own = name == own
        rows.append(SolverRow(name, is_own, is_own or name in bench.compared, said, role, tip))
    return rows
