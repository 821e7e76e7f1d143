"""How far a run is worked out: first what the picture needs, and then the rest."""

from typing import NamedTuple

from carom import Rect, Run
from carom_visualizer.workbench.analysis import Analysis

SLICE = 0.008
"""Seconds of work between two frames of the window."""
_BOUNCES_IN_A_DRAG = 2
_STRIDE = 32


class Horizon(NamedTuple):
    frame: int
    """The one on show."""
    length: int
    path_ahead: int
    in_a_worker: Analysis | None
    """The analysis whose solver runs in another process, if there is one."""

    def work_on_all(self, analysis: Analysis) -> bool:
        """True if there is more to do."""
        return analysis.work(max(self._path_end(analysis), self.length), self.length, SLICE)

    def work_on_the_picture(self, analysis: Analysis) -> bool:
        last = self._path_end(analysis)
        return analysis.work(last, min(last, self.length), SLICE)

    def work_during_a_drag(self, analysis: Analysis, seen: Rect) -> bool:
        """The scene will have changed again by the next frame, so as little as will do."""
        if analysis is self.in_a_worker:
            return self.work_on_the_picture(analysis)
        run = analysis.run
        last = judged = self._run_to_the_next_bounces(run, seen)
        if run.solver == "exact" and last < self.length:  # it has no faults; its notes can wait
            judged = self.frame if self.frame in run.hits else run.first_frame
        return analysis.work(last, min(judged, self.length), SLICE, is_partial=judged < self.length)

    def _run_to_the_next_bounces(self, run: Run, seen: Rect) -> int:
        """Or until no ball is `seen`. Gives the frame that it got to."""
        last = self.frame + self.path_ahead
        run.extend(self.frame)
        while run.can_extend and run.last_frame < last:
            is_seen = any(map(seen.contains, run.states[-1, :, :2].tolist()))
            is_enough = sum(hit > self.frame for hit in run.hits) >= _BOUNCES_IN_A_DRAG
            if run.last_frame > self.frame and (is_enough or not is_seen):
                break
            run.extend(min(last, run.last_frame + _STRIDE))
        return min(last, run.last_frame)

    def _path_end(self, analysis: Analysis) -> int:
        last = self.frame + self.path_ahead
        if analysis is not self.in_a_worker:
            return last
        # A worker starts again each time that more is asked for, so it is asked in large steps.
        return (max(last, self.length) // self.path_ahead + 1) * self.path_ahead
