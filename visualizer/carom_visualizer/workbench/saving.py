"""Commands that save the scene and export pictures of it."""

import dataclasses
import itertools
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import carom
from carom import CaromError, Scene
from carom.files import disk
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.export.portable import portable_scene
from carom_visualizer.sources import SCENE_ENDINGS, Source
from carom_visualizer.workbench.bench import Workbench


def scene_to_save(bench: Workbench) -> Scene:
    """With its view. From a recording, the step on show."""
    return portable_scene(bench.run, bench.view(), bench.findings)


def save(bench: Workbench, path: Path) -> None:
    source = bench.source
    if path.suffix.lower() not in SCENE_ENDINGS and not (
        source.saves_in_place and path == source.path
    ):
        raise CaromError(f"{path.name}: a scene is saved as .toml or .json")
    comments_from = source.path if source.saves_in_place else None
    carom.save(scene_to_save(bench), path, comments_from=comments_from)
    if not bench.run.recorded:
        bench.source = Source(path.name, bench.scene, path=path.absolute(), saves_in_place=True)
        bench.saved, bench.never_saved = bench.document, False
    bench.say(f"Saved {path.absolute()}")


def picture(bench: Workbench, options: Options, detached: bool = False, **extras: Any) -> Picture:
    """The frame on show. A `detached` one can go to another thread."""
    view = bench.view()
    options = dataclasses.replace(
        options,
        frame=view.frame,
        stage=view.stage
        if view.stage is not None and view.stage < len(bench.moment().stages)
        else None,
        t=view.t,
        ball=bench.ball,
        layers=bench.look.layers,
        overlay=not bench.split,
        crop=view.area if options.crop == "view" and view.area else options.crop,
    )
    run = bench.run.snapshot() if detached else bench.run
    return Picture(
        run, options, findings=bench.findings, rivals=[r.run for r in bench.rivals], **extras
    )


def fresh_name(bench: Workbench, ending: str, taken: Collection[Path] = ()) -> Path:
    """In the working folder, or at home if that cannot be written. Never a file that exists."""
    try:
        folder = next(place for place in (Path.cwd(), Path.home()) if os.access(place, os.W_OK))
    except (OSError, StopIteration, RuntimeError):
        raise CaromError("neither the working folder nor the home folder can be written") from None
    stem = "".join(
        c if c.isalnum() else "-" for c in Path(bench.source.name).stem.removeprefix("carom-")
    )[:40]
    names = (folder / f"carom-{stem}-{number}{ending}" for number in itertools.count(1))
    return next(path for path in names if not os.path.lexists(path) and path not in taken)


def write_new(path: Path, data: bytes) -> None:
    """Claims the name first, so that not even a race can write over another file."""
    with disk.naming(f"cannot write {path}"):
        path.touch(exist_ok=False)
    try:
        disk.write_bytes(path, data)
    except CaromError:
        path.unlink(missing_ok=True)
        raise
