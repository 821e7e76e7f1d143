"""A picture as one HTML file, in which the reader steps and drags it."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from carom import CaromError
from carom.files import backups, disk
from carom.names import SOLVERS
from carom.plugin.file_solver import file_solver_of
from carom.plugin.packing import PackedSolver
from carom_visualizer import embedding
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.text import Span, with_maths
from carom_visualizer.page import bundle
from carom_visualizer.page.code_html import code_html, height_of_code
from carom_visualizer.page.document import document, figure_data, picture_html, runtime_url
from carom_visualizer.page.markup import escaped, spans_html
from carom_visualizer.page.opening import opening_of
from carom_visualizer.page.own_solver import pack_for_a_page
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import Spec
from carom_visualizer.page.stills import FIRST, Still, Stills

MOST_BYTES = 1_000_000
_FRAMES_BEFORE, _FRAMES_AFTER = 20, 40
_ABOUT_THE_PICTURE = 390
"""Pixels, for the verdict, the legend, the buttons and the numbers."""
_ABOUT_A_SOLVER = 340
_BASE64 = 4 / 3
_SPARE = 25_000
"""Bytes, for the stills' index."""


def embed_line(path: disk.PathLike, title: str) -> str:
    """For a page that has been written. On the same site as the post, it sets its own height."""
    html = disk.read_bytes(Path(path), MOST_BYTES, "page")
    found = re.search(rb'viewBox="0 0 \d+ (\d+)"', html)
    height = round(int(found[1] if found else 0) + _ABOUT_THE_PICTURE + height_of_code(html), -1)
    height += _ABOUT_A_SOLVER * (b'data-region="solver"' in html)
    return (
        f'<iframe src="{quote(Path(path).name)}" title="{escaped(title or "A collision")}" '
        f'loading="lazy" style="width:100%;height:{height}px;border:0"></iframe>'
    )


class FigurePage:
    def __init__(self, picture: Picture) -> None:
        self.picture, options = picture, picture.options
        if options.strip:
            raise CaromError("strip: a page shows one frame at a time, and the reader steps it")
        self._runtime = runtime_url(options.runtime)
        frames = options.frames or (picture.frame - _FRAMES_BEFORE, picture.frame + _FRAMES_AFTER)
        self._frames = min(frames[0], picture.frame), max(frames[1], picture.frame)
        self.left_out = [
            f"A page cannot run {rival.solver}, so that solver is not compared."
            for rival in picture.rivals
            if rival.solver not in SOLVERS
        ]
        self._solver = self._pack_solver() if options.solver_source else None
        self.sources = (
            [name for name, text in self._solver.files.items() if text] if self._solver else []
        )
        """The user's own files that are in the page."""
        self.spec = Spec(
            opening=opening_of(picture, range(self._frames[0], self._frames[1] + 1), self._solver),
            theme=None if options.auto_theme else options.theme,
            shape=options.size and options.size[1] / options.size[0],
            ball=picture.ball,
            split=not options.overlay,
            decimals=options.decimals,
            table=options.table,
            legend=options.legend,
        )

    def _pack_solver(self) -> PackedSolver | None:
        run = self.picture.run
        if (solver := file_solver_of(run)) is None:
            return None
        try:
            return pack_for_a_page(solver, run.scene, run.last_frame + 1 - run.first_frame)
        except CaromError as why:
            self.left_out.append(
                f"A page cannot run {solver.name}, since {why}. It shows what that solver did, "
                "and at the first change a built-in one takes over."
            )
            return None

    def writing(self, path: disk.PathLike, warn: backups.Warn) -> Iterator[float]:
        """Yields the fraction that is done."""
        picture = self.picture
        band = picture.band_for(picture.size_for(len(picture.moments))[0])
        # This also checks the names in the options. A page has room for all the code.
        self.left_out += (s for s in picture.left_out() if not (band and s in band.left_out))
        with tempfile.TemporaryDirectory() as folder:
            solver = self._solver.unpack(Path(folder)) if self._solver else None
            session = Session(self.spec, solver=solver)
            session.bench.run.timeout = None  # a still has to wait for its trace
            stills = Stills(session, self._frames)
            yield from stills.drawing(0)
            room = MOST_BYTES - _SPARE - len(self._html(stills.by_act).encode())
            yield from stills.drawing(int(room / _BASE64))
        html = self._html(stills.by_act).encode()
        if (size := len(html)) >= MOST_BYTES:
            raise CaromError(
                f"this page would be {size / 1e6:.1f} MB, past the limit of 1 MB. "
                "Show less with --crop contact, or use a scene with fewer blocks"
            )
        backups.write(path, html, warn)
        if not stills.is_whole:
            self.left_out.append(
                "To stay under 1 MB, some frames or stages are not stored in the page. "
                "They need Python, as dragging does. Choose fewer with --frames."
            )

    def _html(self, stills: dict[str, Still]) -> str:
        picture, texts = self.picture, dict[str, int]()
        title = picture.scene.title or "A collision"
        caption = spans_html(with_maths([Span(picture.options.caption)]))
        figures = [figure_data(self.spec, stills, texts)]
        data = {"figures": figures, "texts": list(texts), "runtime": self._runtime}
        figure = picture_html(stills[FIRST], title, caption, code_html(picture.code))
        body = (
            f'<section class="carom">{figure}</section>\n'
            f"<template>{embedding.svg_metadata(picture.scene)}</template>"
        )
        # What is packed, such as the names of a recording's blocks, has its letters in the stills.
        data |= bundle.measures([self.spec, list({*"".join(texts)})])
        return document(title, body, "figure", self.spec.theme, data, [bundle.own_code()])
