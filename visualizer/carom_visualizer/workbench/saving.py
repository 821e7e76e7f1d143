"""Save the scene, read it again when its file changes, and find free names for new files."""

import dataclasses
import itertools
import math
import os
from collections.abc import Collection
from pathlib import Path

import carom
from carom import CaromError, Scene
from carom.files import backups, disk, receipts
from carom.files.scenes import text_to_save
from carom_visualizer.export.portable import STATES_IN_A_FILE, portable_scene
from carom_visualizer.key_labels import key_label
from carom_visualizer.sources import SCENE_ENDINGS, Source
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import revision_of
from carom_visualizer.workbench.revision import Revision


def scene_to_save(bench: Workbench) -> Scene:
    """With its view. From a recording, the frames about the one on show and those with notes."""
    if not bench.run.has_solver:  # an excerpt keeps its findings, so all the log must be judged
        bench.analysis.work(bench.length, bench.length, math.inf)
    return portable_scene(bench.run, bench.view(), bench.findings, most_states=STATES_IN_A_FILE)


def is_own_file(bench: Workbench, path: Path) -> bool:
    source = bench.document.source
    own = source.path if source.saves_in_place else None
    return own is not None and os.path.realpath(own) == os.path.realpath(path)


def save(bench: Workbench, path: Path, needs_backup: bool = False) -> None:
    """An edit may replace the file's own start or its recorded path, so then it gets a backup."""
    source, path, scene = bench.document.source, path.absolute(), scene_to_save(bench)
    if path.suffix.lower() not in SCENE_ENDINGS and not is_own_file(bench, path):
        raise CaromError(f"{path.name}: a scene is saved as .toml or .json")
    saved, first, more = bench.document.saved, bench.run.first_frame, ""
    is_another_run = saved and (saved.first_frame, saved.recording) != (
        first,
        bench.revision.recording,
    )
    needs_backup |= is_own_file(bench, path) and bool(is_another_run)
    text = text_to_save(scene, path, source.path if source.saves_in_place else None)
    if is_own_file(bench, path):
        if needs_backup and os.path.isfile(path):
            with disk.naming(path):
                more = f" What it held before is in {backups.back_up(path).name}."
        disk.write_text(path, text)
    else:
        kept: list[str] = []
        backups.write(path, text, kept.append)
        more = "".join(f" {sentence}." for sentence in kept)
    receipts.forget(path)  # the scene is the user's work, which no hunt may replace silently
    if bench.run.can_rerun or source.scene.excerpt or is_own_file(bench, path):
        written = Scene.from_dict(scene.to_dict())
        bench.document.mark_saved(Source(path.name, written, path=path, saves_in_place=True))
    else:
        bench.document.mark_saved()
    if scene.excerpt:
        more = f" {_what_is_kept(bench, scene)}{more}"
    elif first:
        more = f" It starts at your edit: frame {first} is its frame 0.{more}"
    bench.messages.say(f"Saved {path}{'.' * bool(more)}{more}")


def _what_is_kept(bench: Workbench, scene: Scene) -> str:
    first = bench.frame - (scene.view.frame or 0)
    words = f"It holds the recorded path, from frame {first} to {first + scene.frames}."
    had, has = (len(one.notes) + len(one.markup.drawings) for one in (bench.scene, scene))
    return words + " Notes and drawings of other frames are left out." * (has < had)


def changed_on_disk(bench: Workbench) -> Scene | None:
    """The scene in the document's file, if it is not the one that was last read or written.

    Comments do not count, since a save keeps them. A file that cannot be read raises `CaromError`.
    """
    source = bench.document.source
    if not (source.saves_in_place and source.path and os.path.isfile(source.path)):
        return None
    scene = carom.load(source.path)
    if scene == source.scene:
        return None
    with disk.naming(source.path):
        return Source(source.name, scene).scene  # which tries its excerpt


def reload(bench: Workbench, scene: Scene) -> None:
    """Show what the file now holds, as a step to undo. The frame and the view stay."""
    source, saved = bench.document.source, bench.document.saved or Revision(scene)
    # A solver that was named on the command line stays, unless the file's own was changed.
    shown = (
        scene.replace(solver=saved.scene.solver) if scene.solver == source.scene.solver else scene
    )
    revision = dataclasses.replace(saved, scene=shown, plugin=bench.revision.plugin)
    loaded = dataclasses.replace(source, scene=scene, recording=None)
    if loaded.recording or saved.recording:
        revision = revision_of(loaded)
    bench.commit(revision, max(bench.playhead.frame, revision.first_frame))
    bench.document.mark_saved(loaded)
    if scene.view != source.scene.view:
        bench.open_view()
    elif not navigation.is_ball_in_view(bench):
        navigation.keep_ball_in_view(bench)
    bench.messages.say(
        f"{source.name} changed on disk, and is loaded again. "
        f"{key_label('Ctrl+Z')} brings back what was here."
    )


def free_name(folder: Path, stem: str, ending: str, taken: Collection[Path] = ()) -> Path:
    names = (folder / f"{stem}-{number}{ending}" for number in itertools.count(1))
    return next(path for path in names if not os.path.lexists(path) and path not in taken)


def picture_name(source: Source, ending: str, taken: Collection[Path] = ()) -> Path:
    """In the working folder, or at home if that cannot be written. Never a file that exists."""
    try:
        folder = next(place for place in (Path.cwd(), Path.home()) if os.access(place, os.W_OK))
    except (OSError, StopIteration, RuntimeError):
        raise CaromError("neither the working folder nor the home folder can be written") from None
    stem = "".join(c if c.isalnum() else "-" for c in Path(source.name).stem.removeprefix("carom-"))
    return free_name(folder, f"carom-{stem[:40]}", ending, taken)


def write_new(path: Path, data: bytes) -> None:
    """Claims the name first, so that not even a race can write over another file."""
    with disk.naming(f"cannot write {path}"):
        path.touch(exist_ok=False)
    try:
        backups.write(path, data, backups.warn_caller)
    except CaromError:
        path.unlink(missing_ok=True)
        raise
