"""Carom's collision core. It imports no GUI library, so a game can share it."""

import importlib
from typing import TYPE_CHECKING, Any

from carom import geometry
from carom.errors import CaromError
from carom.geometry import Rect, Vec
from carom.scene import (
    Arena,
    Arrangement,
    Ball,
    Block,
    Blocks,
    Drawing,
    Grid,
    LabelBox,
    MarkStyle,
    Markup,
    MovingBall,
    Note,
    Rules,
    Scene,
    Tuning,
    View,
)

if TYPE_CHECKING:
    from carom.files.recorder import Recorder
    from carom.files.recordings import load_recording
    from carom.files.scenes import dumps, load, loads, save
    from carom.plugin import FileSolver, solver_file
    from carom.referee import Finding, judge
    from carom.run import Hit, Run, Simulation, SolverError, World, simulate
    from carom.run.recording import Recording
    from carom.run.stepping import SourceLine
    from carom.trace import Bounce, Check, FullTrace, Mark, Stage, Trace

__version__ = "0.1.0"

__all__ = [
    "Arena",
    "Arrangement",
    "Ball",
    "Block",
    "Blocks",
    "Bounce",
    "CaromError",
    "Check",
    "Drawing",
    "FileSolver",
    "Finding",
    "FullTrace",
    "Grid",
    "Hit",
    "LabelBox",
    "Mark",
    "MarkStyle",
    "Markup",
    "MovingBall",
    "Note",
    "Recorder",
    "Recording",
    "Rect",
    "Rules",
    "Run",
    "Scene",
    "Simulation",
    "SolverError",
    "SourceLine",
    "Stage",
    "Trace",
    "Tuning",
    "Vec",
    "View",
    "World",
    "dumps",
    "geometry",
    "judge",
    "load",
    "load_recording",
    "loads",
    "save",
    "simulate",
    "solver_file",
]

# Imported on first use: a game that only records, or only collides, loads only that.
_LATER = {
    "carom.files.recorder": ("Recorder",),
    "carom.files.recordings": ("load_recording",),
    "carom.files.scenes": ("dumps", "load", "loads", "save"),
    "carom.plugin": ("FileSolver", "solver_file"),
    "carom.referee": ("Finding", "judge"),
    "carom.run": ("Hit", "Run", "Simulation", "SolverError", "World", "simulate"),
    "carom.run.recording": ("Recording",),
    "carom.run.stepping": ("SourceLine",),
    "carom.trace": ("Bounce", "Check", "FullTrace", "Mark", "Stage", "Trace"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _LATER.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(module), name)
                return globals()[name]
        raise AttributeError(f"module 'carom' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
