"""Figures from Python."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import carom
from carom import CaromError, Run, Scene
from carom.errors import unknown
from carom.files import backups
from carom.files.disk import PathLike
from carom.run.remote import RemoteSolver
from carom_visualizer.export import picture
from carom_visualizer.export.options import Options, options_for
from carom_visualizer.export.picture import PAGE_ENDING, check_ending
from carom_visualizer.sources import Source, open_source


class PictureOrPage(picture.Picture):
    """A composition that can also be written as a web page."""

    sources: Sequence[str] = ()
    """The user's own files that are in the page which was last written."""

    def saving(self, path: PathLike, warn: backups.Warn = backups.warn_caller) -> Iterator[float]:
        """As `save`, a step at a time. Closing the iterator early leaves the file as it was.

        Args:
            path: The file to write.
            warn: Is told of a backup. Default: it is a Python warning.

        Yields:
            The fraction that is done, from 0 to 1.
        """
        if check_ending(path) != PAGE_ENDING:
            yield from super().saving(path, warn)
            return
        from carom_visualizer.page.figure_page import FigurePage

        page = FigurePage(self)
        yield from page.writing(path, warn)
        self._left_out_of_file, self.sources = page.left_out, page.sources


class Picture:
    """A picture of a run. Make one with `carom_visualizer.shot`. A notebook displays it."""

    def __init__(self, composed: PictureOrPage) -> None:
        self._composed = composed

    def save(self, path: PathLike) -> Path:
        """Write the picture, and return `path`. The save is atomic.

        A file that you wrote or edited is first copied, as to "seam_backup.png", with a warning.

        Args:
            path: Ends in .png or .svg; in .html for a page that readers drag; or in .gif, .mp4 or
                .webm for an animation. The last two need ffmpeg on the PATH.

        Raises:
            CaromError: The file cannot be written, or the picture is past a limit.
        """
        return self._composed.save(path)

    def svg(self) -> str:
        """Return the text of an SVG file, with the scene stored in it."""
        return self._composed.svg()

    def png(self) -> bytes:
        """Return the bytes of a PNG file, with the scene stored in it.

        Raises:
            CaromError: It has more pixels than 8192 × 8192.
        """
        return self._composed.png()

    def left_out(self) -> list[str]:
        """Return a sentence on each note, drawing or label that is not in the picture, and why."""
        return self._composed.left_out()

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_png_(self) -> bytes | None:
        try:
            return self.png()
        except CaromError:  # too large, so the notebook shows the SVG
            return None


def shot(
    source: Scene | Run | PathLike,
    path: PathLike | None = None,
    *,
    solver: str | RemoteSolver | Callable[..., Any] | None = None,
    **options: Any,
) -> Picture:
    """Draw a picture, as in `shot("seam", "seam.png", solver="exact", size=(800, 450))`.

    Args:
        source: A scene, a run, the name of a preset, or a file that Carom opens.
        path: Where to write it: .png, .svg, .html, .gif, .mp4 or .webm. Default: nowhere.
        solver: For a scene: a built-in name, a function or a solver file. Default: the scene's.
        **options: As in `carom shot`:
            frame: Default: the scene's view, or else the first fault, or else the first hit.
            stage: Draw the step only as far as this stage, from 0.
            t: Draw the ball at this time in its step, from 0 to 1.
            ball: The ball whose collision tests are drawn, from 0. Default: the fault's.
            frames: (first, last), for an animation or a filmstrip.
            strip: "frames" or "stages", for a filmstrip.
            compare: The names of more solvers, drawn side by side; with `overlay`, in one view.
            size: (width, height) in pixels. Default: (1200, 675), or (800, 450) if animated.
            scale: Multiplies the pixels and keeps the layout; from 0.1 to 16.
            theme: "light", "dark" or "print". With `transparent`, there is no background.
            layers: The names of the layers to draw.
            crop: "view", "contact", "scene", or (x, y, width, height) in the scene's units.
            caption: Text under the picture.
            legend, table: Whether to draw the legend, and a table of the dot products.
            code: Whether to set the lines at fault under the picture, which makes it taller.
                The source must be the path of a run from `carom record`.
            decimals: The decimal places in labels, from 0 to 10. A picture that is the source
                gives its own as the default, and so too its theme, caption, legend and table.
            hide: The names of marks to leave out. "NAME:label" leaves out only its label.
            symbols: New names for symbols, as in {"n": "SN"}.
            labels: "auto", "symbols", "numbers" or "both".
            titles, columns: A title for each pane, and how many panes stand in a row.
            speed, pause: An animation's frames a second, and the seconds of each pause.
            pause_at: The frames where it pauses. Default: each contact and fault.
            stages: Whether it goes through the solver's stages at each pause.
            runtime: The address of the folder from which a page loads Python.
            solver_source: Whether a page holds the solver's file, to run it and to show its lines.
                Default: it does if you give that file as `solver`.
            auto_theme: Whether a page is light or dark as its reader's system is. Default: it is,
                unless `theme` is given.

    Returns:
        The picture. It has `save(path)`, `svg()` and `png()`. If a written one lacks a note, a
        drawing or a label, there is a warning.

    Raises:
        CaromError: The source or an option is bad, or the picture is past a limit.
    """
    if path is not None:
        check_ending(path)
    made = Picture(compose_shot(source, solver, **options))
    if path is not None:
        made.save(path)
        for sentence in made.left_out():
            warnings.warn(sentence, stacklevel=2)
    return made


def compose_shot(
    source: Scene | Run | PathLike, solver: Any = None, **options: Any
) -> PictureOrPage:
    """Lay out the picture that `shot` gives, with its figure and its panes open to the caller."""
    for name in options.keys() - Options.__dataclass_fields__.keys():
        raise CaromError(unknown("option", name, Options.__dataclass_fields__))
    if isinstance(source, Run):
        chosen = options_for(source.scene.markup, **options)
        if chosen.code:
            raise CaromError("code: a Run has no lines at fault; give the path of the run's file")
        run, code = source, None
    else:
        opened = (
            open_source(source) if isinstance(source, str | os.PathLike) else Source("", source)
        )
        options = {"solver_source": solver is not None, **options}
        chosen = options_for(opened.scene.markup, **options)
        code = opened.lines_at_fault() if chosen.code else None
        run = run_for(opened, solver, chosen)
    if solver is not None and (run is source or not run.can_rerun):
        raise CaromError("solver: this is a finished run; give a scene to use another solver")
    return PictureOrPage(run, chosen, code=code)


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
