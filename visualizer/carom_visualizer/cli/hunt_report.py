"""What a hunt at a solver leaves: the files of each example, and a table or JSON."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import carom
from carom.files import backups, disk
from carom.plugin import FileSolver
from carom_games.exit_messages import as_typed
from carom_visualizer.cli import output

if TYPE_CHECKING:
    from carom.hunt.search import Example, Hunt

_OF_ONE_CAUSE = ("cause", "surface", "part", "status")


class HuntReport:
    """Making it writes the files. `solver` and `against` are as the user typed them."""

    def __init__(
        self, hunt: Hunt, remarks: list[str], folder: Path, solver: str | None, against: str | None
    ) -> None:
        self._hunt, self._remarks, self._folder = hunt, remarks, folder
        self._typed, self._typed_against = solver, against
        self._entries = [(example, self._write(example)) for example in hunt.examples()]

    def warn_of_hangs(self) -> None:
        hunt = self._hunt
        if hunt.hangs and hunt.fired < hunt.count:
            output.print_error("the solver hung or crashed, so not every shot was fired")
        if hunt.before and hunt.before.hangs and hunt.compared < hunt.fired:
            name = hunt.before.solver.name
            output.print_error(f"{name} hung or crashed, so not every shot was compared")

    def as_json(self) -> dict[str, Any]:
        hunt, faults = self._hunt, []
        for found in hunt.found_faults():
            causes = [(e, entry) for e, entry in self._entries if e.is_a_fault]
            commonest = next(entry for e, entry in causes if e.scene is found.scene)
            alike = [entry for e, entry in causes if e.cause.kind == found.kind]
            whole = {key: value for key, value in commonest.items() if key not in _OF_ONE_CAUSE}
            faults.append(whole | {"count": found.count, "causes": alike})
        report = {"shots": hunt.fired, "faults": faults, "remarks": self._remarks}
        report["notes"] = [entry for e, entry in self._entries if e.cause.is_note]
        if hunt.before:
            report["against"] = {
                "solver": hunt.before.solver.name,
                "shots": hunt.compared,
                **{status: hunt.changes[status] for status in ("mended", "still", "new")},
                "examples": [entry for e, entry in self._entries if e.status],
            }
        return report

    def print(self) -> None:
        hunt, name = self._hunt, self._hunt.solver.name
        if self._entries:
            self._print_table()
        faulty, shots = hunt.counts.total(), f"{hunt.fired:,} aimed shots at {name}"
        if faulty:
            output.say(f"{faulty:,} of {shots} have a fault.")
        else:
            output.say(f"No fault in {shots}.", "green")
        if hunt.before:
            output.say(f"Against {hunt.before.solver.name}: {hunt.changes_in_words}.", "bold")
        files = f"Each example has a figure beside it in {self._folder}"
        if any(entry["test"] for _, entry in self._entries):
            files += ", and each fault a pytest file"
        for remark in (*self._remarks, *[f"{files}."] * bool(self._entries)):
            output.say(remark, "dim")

    def _print_table(self) -> None:
        """In a narrow terminal it names each scene, and gives one command in full."""
        skipped = 0 if self._hunt.before else 1
        headings = ("", "Fault", "Where, and why", "Shots", "Share", "Smallest example")[skipped:]
        rows = [
            (
                example.status,
                example.cause.kind,
                example.cause.in_words,
                f"{example.shots:,}",
                f"{share:.1%}" if (share := example.shots / self._hunt.fired) >= 0.001 else "<0.1%",
                entry["command"],
            )[skipped:]
            for example, entry in self._entries
        ]
        width = sum(max(map(len, column)) + 2 for column in zip(headings, *rows, strict=True)) - 2
        is_narrow = width > output.console().width
        if is_narrow:
            headings = (*headings[:-2], "Example")
            names = (Path(entry["scene"]).name for _, entry in self._entries)
            rows = [(*row[:-2], name) for row, name in zip(rows, names, strict=True)]
        output.print_table(headings, rows, ("bold", "bold red")[skipped:])
        if is_narrow:
            output.say(f"To see the first: {self._entries[0][1]['command']}")

    def _write(self, example: Example) -> dict[str, Any]:
        from carom.hunt.regression import regression_test
        from carom.hunt.verdicts import ORBITS
        from carom_visualizer.shots import shot

        hunt, folder, finding = self._hunt, self._folder, example.finding
        solver, typed = hunt.solver, self._typed
        if example.status == "mended" and hunt.before:
            solver, typed = hunt.before.solver, self._typed_against
        scene, figure = folder / f"{example.name}.toml", folder / f"{example.name}.png"
        test = (
            None if example.cause.is_note else folder / f"test_{example.name}.py".replace("-", "_")
        )
        with disk.naming(f"cannot write {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
        texts = {scene: carom.dumps(example.scene)}
        if test:
            texts[test] = regression_test(example, hunt.solver, folder)
        for path, text in texts.items():
            backups.write(path, text, output.print_error)
        # A solver that fails has nothing to draw but the start, and a hang would cost seconds.
        frames = max(0, finding.frame - 1) if finding.kind == "error" else None
        run = carom.simulate(example.scene, solver, frames)
        picture = shot(
            run,
            frame=min(example.scene.view.frame or 0, run.last_frame),
            crop="scene" if finding.kind in ORBITS else "contact",
            caption=finding.message,
        )
        backups.write(figure, picture.png(), output.print_error)
        option = ["--solver", typed] if typed and isinstance(solver, FileSolver) else []
        return {
            "kind": finding.kind,
            "count": example.shots,
            "scene": str(scene),
            "command": as_typed(["carom", "view", str(scene), *option]),
            "figure": str(figure),
            "test": test and str(test),
            "message": finding.message,
            "cause": example.cause.name,
            "surface": example.cause.surface,
            "part": example.cause.part,
            "status": example.status,
        }
