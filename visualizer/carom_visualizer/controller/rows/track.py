"""The timeline's track: which frames it spans, and the marks on it."""

import math
from typing import NamedTuple

from carom import Finding, Run
from carom.run.comparing import first_difference
from carom_visualizer.figure.run_parts import list_shots, part_at
from carom_visualizer.sources import finding_at
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench

NEW_SHOT_FRAMES = 24
NEAR_A_MARK = 5
_EARLIER_SHARE = 0.3
"""The most of the track that goes to the frames before an edit."""
_SHOTS_SHARE = 0.35
"""The most of it that test shots are stretched to."""
_SHOT_WIDTH, _LEAST_FOR_SHOTS = 30, 110


class Track(NamedTuple):
    """Offsets are from its left end."""

    start: int
    end: int
    width: float
    shots: tuple[int, ...] = ()
    """The first frame of each test shot."""

    @property
    def end_of_play(self) -> int:
        return self.shots[0] - 1 if self.shots else self.end

    @property
    def play_width(self) -> float:
        """Test shots are short, so they get more room than their frames would give them."""
        share = (self.end - self.end_of_play) / (self.end - self.start)
        room = max(_LEAST_FOR_SHOTS, _SHOT_WIDTH * len(self.shots))
        wanted = min(_SHOTS_SHARE, room / self.width)
        return self.width * (1 - max(share, wanted)) if self.shots else self.width

    def offset_of(self, frame: float) -> float:
        split, wide = self.end_of_play, self.play_width
        if self.shots and frame > split:
            return wide + (self.width - wide) * (frame - split) / (self.end - split)
        return wide * (frame - self.start) / max(1, split - self.start)

    def frame_at(self, offset: float) -> int:
        offset, split, wide = max(0.0, min(self.width, offset)), self.end_of_play, self.play_width
        if offset > wide:
            share = (offset - wide) / (self.width - wide)
            return split + math.floor(share * (self.end - split) + 0.5)
        return self.start + math.floor(offset / (wide or 1) * (split - self.start) + 0.5)

    def numbered_frames(self) -> range:
        pitch = self.offset_of(self.start + 1)
        every = next(n * 10**p for p in range(9) for n in (1, 2, 5) if n * 10**p * pitch >= 64)
        return range(-(-self.start // every) * every, self.end_of_play + 1, every)


class Marks(NamedTuple):
    """At most one of each sort for every few pixels, however long the run."""

    hits: list[int]
    faults: list[int]
    parted: int | None
    """Where compared solvers first differ."""

    def near(self, track: Track, offset: float) -> int | None:
        for frames in (self.faults, self.hits):
            frame = min(frames, key=lambda f: abs(track.offset_of(f) - offset), default=None)
            if frame is not None and abs(track.offset_of(frame) - offset) <= NEAR_A_MARK:
                return frame
        return None


def track_of(bench: Workbench, width: float, new_shots: int = 0) -> Track:
    """`new_shots` are those that fail only on changed code. Each gets a place at the end."""
    first = bench.run.first_frame
    end = max(bench.length, first + 1)
    earlier = math.ceil((end - first) * _EARLIER_SHARE / (1 - _EARLIER_SHARE))
    shots = tuple(shot.first for shot in list_shots(bench.run))
    shots += tuple(end + 1 + n * NEW_SHOT_FRAMES for n in range(new_shots))
    return Track(max(0, first - earlier), end + new_shots * NEW_SHOT_FRAMES, width, shots)


def marks_of(
    track: Track, analysis: Analysis, faults: list[Finding], runs: list[tuple[Run, int]]
) -> Marks:
    """`runs` are the analysis's own and those compared with it, each with its last frame."""

    def thinned(frames: list[int]) -> list[int]:
        slots, start, end = track.offset_of(track.start + 1) / 4, track.start, track.end_of_play
        played = {int((f - start) * slots): f for f in frames[::-1] if f <= end}
        fired = {track.offset_of(f) // 4: f for f in frames[::-1] if end < f <= track.end}
        return sorted([*played.values(), *fired.values()])

    parted = first_difference([run for run, _ in runs]) if len(runs) > 1 else None
    return Marks(thinned(analysis.events()), thinned([f.key_frame for f in faults]), parted)


def fault_at(bench: Workbench, frame: int) -> Finding | None:
    fault = finding_at(bench.analysis.faults, frame)
    return fault if fault and fault.key_frame == frame else None


def describe(bench: Workbench, frame: int, marks: Marks) -> str:
    finding, hits = finding_at(bench.findings, frame), bench.run.hits.get(frame)
    said = [
        f"Frame {frame}",
        "before your edit" * (frame < bench.run.first_frame and bool(bench.revision.earlier)),
        f"a test shot at {aim}" if (aim := part_at(bench.run, frame).aim) else "",
        finding.kind if finding else "",
        "the solvers first differ here" * (frame == marks.parted),
        f"hits {', '.join(dict.fromkeys(hits))}" if hits else "",
    ]
    return ": ".join(filter(None, said))
