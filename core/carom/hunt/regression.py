"""A pytest file for a fault that a hunt found. It fails until the solver is fixed."""

import os
import pprint
from pathlib import Path

from carom.hunt.search import Example, FoundFault
from carom.hunt.verdicts import ORBITS
from carom.plugin import FileSolver, Picked

_TEST = '''"""Found by `carom hunt`. It fails for as long as the solver has this fault."""

{imports}import carom

{solver}
SCENE = {scene}


def test_{name}():
    run = carom.simulate(carom.Scene.from_dict(SCENE), SOLVER)
    faults = [finding for finding in carom.judge(run) if {is_a_fault}]
    assert not faults, faults[0].message
'''


def regression_test(found: Example | FoundFault, solver: Picked, folder: Path) -> str:
    """Every word of the user's goes in through repr, so that it stays a string."""
    imports, line = "", f"SOLVER = {solver.name!r}  # or your own function"
    if isinstance(solver, FileSolver):
        try:
            path = Path(os.path.relpath(solver.file, folder.resolve())).as_posix()
        except ValueError:  # on another drive
            path = solver.file
        imports = "from pathlib import Path\n\n"
        line = (
            "SOLVER = carom.solver_file(Path(__file__).resolve().parent / "
            f"{f'{path}:{solver.function}'!r})"
        )
    data = {
        key: value for key, value in found.scene.to_dict().items() if key not in ("view", "solver")
    }
    scene = pprint.pformat(data, width=90, sort_dicts=False).replace("\n", "\n        ")
    kind = found.finding.kind
    return _TEST.format(
        imports=imports,
        solver=line,
        scene=scene,
        name=kind.replace("-", "_"),
        is_a_fault=f"finding.kind == {kind!r}" if kind in ORBITS else 'finding.severity == "fault"',
    )
