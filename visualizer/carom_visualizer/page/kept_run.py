"""A run that a page cannot make again, since a game or a user's solver made it.

The page carries its frames as an excerpt. For a solver it also carries what that said of each.
"""

import zlib

import msgspec

from carom import Ball, Recording, Run, Scene, Vec
from carom.run.recorded_excerpt import RecordedExcerpt
from carom.scene import MovingBall
from carom.trace import FullTrace, Stage


class _KeptTrace(msgspec.Struct, array_like=True):
    start: Ball
    end: Ball
    stages: list[Stage]


class _Working(msgspec.Struct):
    """What a solver adds to the path. Each table is by frame, and then by ball."""

    solver: str
    warnings: list[str]
    hits: dict[int, list[str]]
    bends: dict[int, dict[int, list[Vec]]]
    traces: dict[int, dict[int, _KeptTrace]]


def pack_working(run: Run, frames: range, traced: range, ball: int) -> bytes:
    """Keep the traces of `ball`, and of any other as it bounces."""
    failed = [f"Frame {run.last_frame + 1} failed. {run.error}"] * bool(run.error)
    working = _Working(
        run.solver,
        [*failed * (run.last_frame in traced), *run.warnings],
        {frame: names for frame, names in run.hits.items() if frame in frames},
        {
            frame: {n: [Vec(*point) for point in points] for n, points in bends.items()}
            for frame, bends in run.bends.items()
            if frame in frames
        },
        {
            frame: {
                number: _KeptTrace(trace.start, trace.end, trace.stages)
                for number, trace in run.traces(frame).items()
                if number == ball or trace.bounces
            }
            for frame in traced
        },
    )
    return zlib.compress(msgspec.msgpack.encode(working, enc_hook=float))  # numpy's numbers


def open_kept_run(scene: Scene, working: bytes) -> Recording:
    return _SolversRun(scene, working) if working else RecordedExcerpt(scene)


class _SolversRun(RecordedExcerpt):
    has_solver = knows_health = True

    def __init__(self, scene: Scene, packed: bytes) -> None:
        super().__init__(scene)
        working = msgspec.msgpack.decode(zlib.decompress(packed), type=_Working)
        self.solver, self.warnings, self.hits = working.solver, working.warnings, working.hits
        self.bends = {
            frame: {number: list(points) for number, points in bends.items()}
            for frame, bends in working.bends.items()
        }
        self._traces = working.traces

    def traces(self, frame: int) -> dict[int, FullTrace]:
        traces = {}
        for number, kept in self._traces.get(frame, {}).items():
            trace = traces[number] = FullTrace(MovingBall(kept.start))
            trace.end, trace.stages = kept.end, kept.stages
        return traces
