"""Figures from Python."""

import os
from collections.abc import Callable
from typing import Any

import carom
from carom import CaromError, Run, Scene
from carom.errors import unknown
from carom.files.disk import PathLike
from carom.run.simulation import RemoteSolver
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture, check_ending
from carom_visualizer.sources import Source, open_source


def shot(
    source: Scene | Run | PathLike,
    path: PathLike | None = None,
    *,
    solver: str | RemoteSolver | Callable[..., Any] | None = None,
    **options: Any,
) -> Picture:
    """A figure of a scene, a run, a file or a preset; written to `path` if there is one.

    The options are those of `carom shot`, such as `frame=3`, `size=(800, 450)` and `theme="dark"`.
    """
    for name in options.keys() - Options.__dataclass_fields__.keys():
        raise CaromError(unknown("option", name, Options.__dataclass_fields__))
    chosen = Options(**options)
    if path is not None:
        check_ending(path)
    if isinstance(source, str | os.PathLike):
        opened = open_source(source)
        source = opened.recording or opened.scene
    if isinstance(source, Run) and solver is not None:
        raise CaromError("solver: this run is already made; give a scene to use another solver")
    picture = Picture(
        source if isinstance(source, Run) else run_for(Source("", source), solver, chosen), chosen
    )
    if path is not None:
        picture.save(path)
    return picture


def run_for(source: Source, solver: Any, options: Options) -> Run:
    """As long as the scene says, or as the options ask."""
    scene = source.scene
    if source.recording:
        return source.recording
    asked = max(options.frame or 0, *(options.frames or (0,)))
    length = max(scene.frames, scene.view.frame or 0)
    if asked > length:
        raise CaromError(
            f"frame: there is no frame {asked}; this scene has frames 0 to {length}. "
            "To run it for longer, raise `frames` in the scene"
        )
    return carom.simulate(scene, solver, length)
