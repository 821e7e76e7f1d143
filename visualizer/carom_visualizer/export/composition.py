"""What a picture shows: one frame, a filmstrip, or solvers side by side."""

import dataclasses
import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property

import carom
from carom import CaromError, Finding, Rect, Run, limits
from carom.errors import unknown
from carom.geometry import clamp
from carom.plugin import pick_solver
from carom.scene.arrangement import Arrangement
from carom_games.recording.watched_run import Code, CodeLine, key_of
from carom_visualizer.export import arranging
from carom_visualizer.export.code_choice import finding_with_code
from carom_visualizer.export.options import DEFAULT_SIZE, LABEL_ONLY, Options, known_layers
from carom_visualizer.figure import framing
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.code_band import CodeBand
from carom_visualizer.figure.compose import Layout, Memory, compose, lay_out, legend_entries
from carom_visualizer.figure.draw_drawings import own_places
from carom_visualizer.figure.draw_pane import TITLE_HEIGHT
from carom_visualizer.figure.glossary import MARK_NAMES, SYMBOLS, Entry
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.marks import styles_in
from carom_visualizer.figure.moment import Moment, side_by_side
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import without_maths
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.sources import finding_at, opening_frame, verdict

_READING_SIZE = (750, 420)
"""Type is sized as if the picture were this large, since a post shows it some 700 px wide."""
_TALLEST = 1.25
"""Of the panes of an arranged picture, in its widths."""
_CODE_SHARE = 0.5
"""The most of a chosen height that the code takes."""

Drawing = Callable[[Sketch], None]


class Composition:
    """The panes of a picture, and how to draw them.

    Args:
        findings: The referee's findings for `run`. Default: it is judged here.
        rivals: Runs to compare it with. Default: those that `options` or the scene name.
        underlay, overlay: Functions that draw under the blocks and balls, and over them.
        adjust: Is given each moment of `run`, and gives the one to draw.
        key: The entries of the legend. Default: one for each kind of mark that is drawn.
        code: The lines at fault of the run's findings, for `options.code`.
        arrangement: The layout to keep. Default: that of the scene's view, if that is on show.
    """

    def __init__(
        self,
        run: Run,
        options: Options,
        *,
        findings: list[Finding] | None = None,
        rivals: Sequence[Run] | None = None,
        underlay: Drawing | None = None,
        overlay: Drawing | None = None,
        adjust: Callable[[Moment], Moment] = lambda moment: moment,
        key: Sequence[Entry] = (),
        code: Code | None = None,
        arrangement: Arrangement | None = None,
    ) -> None:
        self.run, self.options, view = run, options, run.scene.view
        self._underlay, self._overlay, self._key = underlay, overlay, key
        self._adjust = adjust
        self.markup = options.over(run.scene.markup, run.first_frame)
        self.layers = known_layers(view.layers if options.layers is None else options.layers)
        findings = carom.judge(run) if findings is None else findings
        self._findings = {run: findings}
        as_saved = options.frame is None
        self.frame = opening_frame(run, findings) if options.frame is None else options.frame
        self.stage = view.stage if as_saved and options.stage is None else options.stage
        self.t = view.t if as_saved and options.t is None else options.t
        last = max(self.frame, *(options.frames or (0,)))
        if as_saved:
            run.extend(self.frame)
        if last > run.last_frame:
            why = (
                f"the solver failed: {run.error}"
                if run.error
                else f"this run has frames {run.first_frame} to {run.last_frame}"
            )
            raise CaromError(f"frame: there is no frame {last}; {why}")
        if (first := min(self.frame, *(options.frames or (last,)))) < run.first_frame:
            raise CaromError(
                f"frame: there is no frame {first}; this run starts at frame {run.first_frame}"
            )
        if not 0 <= (options.ball or 0) < run.states.shape[1]:
            raise CaromError(f"ball: there is no ball {options.ball}; they are numbered from 0")
        fault = finding_at([f for f in findings if f.severity == "fault"], self.frame)
        self.code: Sequence[CodeLine] = ()
        """The lines that are set under the picture."""
        if options.code:
            fault, self.frame = finding_with_code(findings, code or {}, options, self.frame)
            style = styles_in(self.markup, None).get("code")
            self.code = (code or {})[key_of(fault)] if not (style and style.hidden) else ()
        self.ball = (fault.ball if fault else 0) if options.ball is None else options.ball
        if rivals is None:
            names = view.compare if options.compare is None else options.compare
            if names and not run.can_rerun:
                raise CaromError(
                    "compare: a recording has no solver; fork a frame into a scene first"
                )
            solvers = [pick_solver(name) for name in dict.fromkeys(names)]
            solvers = [solver for solver in solvers if solver.name != run.solver]
            _check_comparison(run, len(solvers))
            rivals = [carom.simulate(run.scene, solver, run.last_frame) for solver in solvers]
        self.rivals = rivals
        self._bands: dict[int, CodeBand] = {}
        self.runs = [run] if options.overlay else [run, *rivals]
        arrangement = arrangement or self._stored_arrangement()
        fits = arrangement and len(arrangement.labels) == len(self.runs) and not options.strip
        self.arrangement = arrangement if fits else None
        self.type_growth = 1.0
        """How much larger the type is than in the arrangement that was given."""

    def _stored_arrangement(self) -> Arrangement | None:
        options, view = self.options, self.run.scene.view
        shown = self.frame - self.run.first_frame, self.stage, self.t
        is_the_view = options.crop == "view" and shown == (view.frame, view.stage, view.t)
        keeps_the_panes = options.titles is None and options.columns is None
        return view.arrangement if is_the_view and view.area and keeps_the_panes else None

    def enlarge_small_type(self) -> None:
        """Make the type of a large canvas as readable as it can be, with every label in its box."""
        if not (given := self.arrangement):
            return
        size, markup = self.size_for(len(self.runs)), self.markup
        plain = self.draw(self.moments, size, self.area)
        if (width := size[0] / plain.pane_scale) <= arranging.WIDEST:
            return
        for times in (width / wanted for wanted in arranging.WIDTHS_TO_TRY if wanted < width):
            self.arrangement, self.markup = arranging.with_larger_type(given, markup, times)
            larger = self.draw(self.moments, size, self.area)
            if (larger.moved, larger.dropped) == (plain.moved, plain.dropped):
                self.type_growth = times
                return
        self.arrangement, self.markup = given, markup

    def findings(self, run: Run) -> list[Finding]:
        if run not in self._findings:
            self._findings[run] = carom.judge(run)
        return self._findings[run]

    def moment(
        self,
        run: Run,
        frame: int,
        stage: int | None = None,
        t: float | None = None,
        traced: bool = True,
    ) -> Moment:
        frame, ball = min(frame, run.last_frame), self.ball
        heading = f"{run.solver}\t{verdict(self.findings(run))}" if len(self.runs) > 1 else ""
        if aim := part_at(run, frame).aim:
            heading = f"Test shot\tat {without_maths(aim)}"
        moment = Moment(
            run,
            frame,
            stage,
            t,
            ball,
            traced,
            finding=finding_at(self.findings(run), frame, ball) if traced else None,
            rivals=self.rivals if self.options.overlay else (),
            heading=heading,
            underlay=self._underlay,
            overlay=self._overlay,
        )
        return self._adjust(moment) if run is self.run else moment

    @cached_property
    def moments(self) -> list[Moment]:
        options, run = self.options, self.run
        if options.strip == "stages":
            stages = self.moment(run, self.frame).stages
            if not stages:
                raise CaromError(f"strip: frame {self.frame} has no stages; pick a frame from 1 on")
            panes = [
                (self.frame, n, f"{n + 1}. {stage.name}")
                for n, stage in enumerate(stages[: limits.PANES])
            ]
        elif options.strip == "frames":
            part = part_at(run, self.frame)
            start = max(part.first + 1, self.frame - 1)
            first, last = options.frames or (min(start, part.last), min(start + 3, part.last))
            if last - first >= limits.PANES:
                raise CaromError(
                    f"frames: a filmstrip has at most {limits.PANES} frames, not {last - first + 1}"
                )
            return [self._frame_of_a_strip(n) for n in range(first, last + 1)]
        else:
            own = self.moment(run, self.frame, self.stage, self.t)
            if options.stage is not None and options.stage >= len(own.stages):
                raise CaromError(f"stage: frame {self.frame} has only {len(own.stages)} stages")
            others = (self.moment(other, self.frame, t=self.t) for other in self.runs[1:])
            return side_by_side([own, *others])
        return [
            dataclasses.replace(self.moment(run, frame, stage), heading=title)
            for frame, stage, title in panes
        ]

    def _frame_of_a_strip(self, frame: int) -> Moment:
        """The strip itself is the story, so each pane has only its step, and the fault's name."""
        moment = self.moment(self.run, frame)
        if "story" not in self.layers:
            return dataclasses.replace(moment, heading=f"Frame {frame}")
        kind = moment.finding.kind if moment.finding and moment.finding.severity == "fault" else ""
        return dataclasses.replace(moment, heading=f"Frame {frame}\t{kind}", may_tell_a_story=False)

    @cached_property
    def area(self) -> Rect:
        crop, view = self.options.crop, self.run.scene.view
        if not isinstance(crop, str):
            return Rect(*crop)
        saved = view.frame in (None, self.frame - self.run.first_frame)
        saved &= self.options.strip != "frames"
        if crop == "view" and view.area and saved:
            return view.area
        if crop == "scene" or (crop == "view" and not any(map(framing.has_contact, self.moments))):
            return framing.scene_area(self.run, self.frame)
        areas = [framing.contact_area(moment, self.layers) for moment in self.moments]
        area = Rect.around(*(corner for one in areas for corner in one.corners()))
        # A note or a drawing near by is taken in.
        near, margin = area.grown(area.width / 2, area.height / 2), area.height / 8
        places = (
            at for pane, m in enumerate(self.moments) for at in own_places(m, self.markup, pane)
        )
        taken = [Rect(*place, 0, 0).grown(margin) for place in places if near.contains(place)]
        taken *= "notes" in self.layers
        return Rect.around(*(corner for rect in (area, *taken) for corner in rect.corners()))

    def columns_for(self, panes: int) -> int | None:
        """None is whatever suits the size."""
        if self.arrangement and not (self.markup.columns or self.options.size):
            return self.arrangement.columns
        if self.markup.columns or self.options.size:
            width, height = self.options.size or DEFAULT_SIZE
            return self.markup.columns or (3 if panes == 3 and width > 1.5 * height else None)
        return 2 if panes in (2, 4) else 3

    def size_for(self, panes: int, default: tuple[int, int] = DEFAULT_SIZE) -> tuple[int, int]:
        columns = min(panes, self.columns_for(panes) or 1)
        rows = -(-panes // columns)
        height = default[1] if panes == 1 else round(default[0] * (0.1 + rows * 0.8 / columns))
        if self.options.size:
            return self.options.size
        band = self.band_for(default[0])
        size = default[0], height + (band.height if band else 0)
        return self._arranged_size(self.arrangement, size) if self.arrangement else size

    def _arranged_size(self, arrangement: Arrangement, size: tuple[int, int]) -> tuple[int, int]:
        """Give the panes their shape. The bands' height depends on the size, so go round again."""
        width, panes = size[0], len(self.runs)
        room = clamp(arranging.panes_height(arrangement, width), width / 8, width * _TALLEST)
        entries = self.legend(self.moments, size, self.area)
        for _ in range(4):
            bands = size[1] - self._lay_out(size, panes, entries).legend.top
            size = width, round(room + bands)
        return size

    def band_for(self, width: int) -> CodeBand | None:
        if self.code and width not in self._bands:
            most = self.options.size[1] * _CODE_SHARE if self.options.size else math.inf
            self._bands[width] = CodeBand(self.code, width, width / _READING_SIZE[0], most)
        return self._bands.get(width)

    def look_for(self, size: tuple[int, int], panes: int) -> Look:
        options, band = self.options, self.band_for(size[0])
        height = size[1] - (band.height if band else 0)
        scale = min(
            size[0] / _READING_SIZE[0], height / _READING_SIZE[1] * (1 if panes == 1 else 1.34)
        )
        scale *= 1 if panes == 1 else 0.88
        return Look(
            THEMES[options.theme],
            self.layers,
            options.decimals,
            scale,
            options.legend,
            options.table,
            options.caption,
            self.markup,
        )

    def draw(
        self,
        moments: Sequence[Moment],
        size: tuple[int, int],
        area: Rect,
        entries: Sequence[Entry] | None = None,
        memory: Memory | None = None,
    ) -> Figure:
        """`entries` are given so that the legend can stay the same through an animation."""
        look, panes = self.look_for(size, len(moments)), len(moments)
        entries = self.legend(moments, size, area) if entries is None else entries
        layout = self._lay_out(size, panes, entries)
        if self.arrangement and moments[0].traced and moments[0].frame == self.frame:
            look = dataclasses.replace(look, boxes=self.arrangement.labels)
        return compose(size, layout, self._views(moments, layout.panes, area, look), look, memory)

    def legend(self, moments: Sequence[Moment], size: tuple[int, int], area: Rect) -> list[Entry]:
        look, panes = self.look_for(size, len(moments)), len(moments)
        if self._key or not look.legend:
            return list(self._key) * look.legend
        layout = self._lay_out(size, panes, ())
        look = dataclasses.replace(look, scale=layout.pane_scale or look.scale)
        return legend_entries(self._views(moments, layout.panes, area, look), look)

    def _lay_out(self, size: tuple[int, int], panes: int, entries: Sequence[Entry]) -> Layout:
        look, band = self.look_for(size, panes), self.band_for(size[0])
        layout = lay_out(size, panes, look, entries, self.columns_for(panes), band)
        if self.arrangement is None:
            return layout
        return layout._replace(pane_scale=arranging.enlargement(self.arrangement, layout.panes[0]))

    def title_room(self, pane: Rect, scale: float) -> float:
        if self.arrangement:
            return self.arrangement.title_room * scale
        is_headed = self.options.strip or len(self.runs) > 1 or any(self.markup.titles)
        is_headed = is_headed or part_at(self.run, self.frame).aim
        style = styles_in(self.markup, None).get("title")
        has_titles = is_headed and not (style and style.hidden)
        return min(TITLE_HEIGHT * scale, pane.height / 4) if has_titles else 0.0

    def _views(
        self, moments: Sequence[Moment], panes: Sequence[Rect], area: Rect, look: Look
    ) -> list[tuple[Moment, Camera]]:
        """`area` lies under the panes' titles."""
        y_up, views = self.run.scene.y_axis == "up", []
        if self.arrangement:
            cameras = arranging.cameras(self.arrangement, area, panes, y_up)
            return list(zip(moments, cameras, strict=True))
        band = self.title_room(panes[0], look.scale)
        for moment, pane in zip(moments, panes, strict=True):
            camera = Camera.showing(area, pane.grown(0, -band / 2), y_up)
            views.append((moment, camera._replace(viewport=pane).panned((0, band / 2))))
        return views

    @cached_property
    def figure(self) -> Figure:
        figure = self.draw(self.moments, self.size_for(len(self.moments)), self.area)
        for name in self.options.hide:
            _check_mark(name.removesuffix(LABEL_ONLY), figure, self.run)
        known = {*SYMBOLS, *(n for m in self.moments for c in m.checks.values() for n in c.values)}
        for symbol in set(self.options.symbols or ()) - known:
            raise CaromError(f"rename: {unknown('symbol', symbol, sorted(known))}")
        return figure


def _check_mark(name: str, figure: Figure, run: Run) -> None:
    """One that only other pictures have is let through, so that one list can serve them all."""
    scene, stem = run.scene, re.sub(r"[-.]\d+$", "", name)
    own = [
        *(f"note-{n + 1}" for n in range(len(scene.notes))),
        *(d.name for d in scene.markup.drawings),
    ]
    kind, _, block = name.partition("-")
    is_a_block = kind in ("block", "course") and run.blocks_at(run.first_frame).get(block)
    if not (name in figure.marks or name in own or stem in MARK_NAMES or is_a_block):
        raise CaromError(f"hide: {unknown('mark', name, figure.marks)}")


def _check_comparison(run: Run, solvers: int) -> None:
    """Each solver's whole run is in memory at once."""
    frames, balls = run.last_frame, run.states.shape[1]
    if solvers * balls * frames > limits.COMPARED_BALL_FRAMES:
        raise CaromError(
            f"compare: {solvers} × {balls:,} × {frames:,} is past the limit of "
            f"{limits.COMPARED_BALL_FRAMES:,} solvers × balls × frames; "
            "compare fewer solvers, or lower `frames` in the scene"
        )
