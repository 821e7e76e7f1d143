"""A hunt in the background. It is fired again when the solver's file is saved."""

from collections.abc import Callable, Iterator

from carom import Markup, Run, Scene
from carom.hunt.plan import plan_hunt
from carom.hunt.search import Example, Hunt
from carom.plugin import Picked
from carom.run.run import take_snapshot
from carom.solvers import find_solver
from carom_visualizer.sources import Source
from carom_visualizer.workbench import editing
from carom_visualizer.workbench.background import Background
from carom_visualizer.workbench.bench import Workbench


class Hunter:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.hunt: Hunt | None = None
        self.work: Background | None = None
        self.examples: list[Example] = []
        self.remarks: list[str] = []
        self._level: Scene | Run | None = None
        self._opened: Source | None = None
        self._code_version = 0
        self._baseline: Hunt | None = None
        """The last hunt with these shots that came to its end, or that the user stopped."""
        self._next: Callable[[], Hunt] | None = None

    def start(self, in_this_scene: bool, shots: int, seed: int, long_frames: bool = False) -> None:
        bench, solver = self._bench, self._solver()
        if not in_this_scene:
            self._level = None
        elif self._level is None or bench.unsaved or bench.document.source is not self._opened:
            recording = bench.revision.recording
            self._level = (
                take_snapshot(recording)
                if recording
                else bench.scene.replace(notes=(), markup=Markup())
            )
        level = self._level

        def make() -> Hunt:
            plan = plan_hunt(level, seed, long_frames=long_frames)
            self.remarks = plan.remarks
            return Hunt(plan.shots, solver, shots)

        self.hunt = self._baseline = None
        self._queue(make)

    def source_for(self, example: Example) -> Source:
        """While it is open and unchanged, a new hunt keeps to the level that it came from."""
        self._opened = Source(f"hunt-{example.name}", example.scene)
        return self._opened

    def tick(self, is_on_show: bool) -> bool:
        """True while there is more to come."""
        hunt, key = self.hunt, self._bench.derived.key
        was_saved = hunt and key.plugin == hunt.solver and key.code_version != self._code_version
        if hunt and was_saved and is_on_show:
            self._queue(lambda: Hunt(hunt.shots, hunt.solver, hunt.count, self._baseline))
        if self._next and not self.is_running:
            self.examples = []
            self.work, self._next = Background(self._fire(self._next)), None
        return self.is_running

    @property
    def is_running(self) -> bool:
        return bool(self.work and self.work.running)

    def close(self) -> None:
        if self.work:
            self.work.cancel()
            self.work.wait(3)

    def _queue(self, make: Callable[[], Hunt]) -> None:
        """It starts when the hunt that is under way has stopped."""
        self._next, self._code_version = make, self._bench.derived.key.code_version
        if self.work:
            self.work.cancel()

    def _fire(self, make: Callable[[], Hunt]) -> Iterator[float]:
        hunt = self.hunt = make()
        try:
            yield from (0.8 * hunt.fired / hunt.count for _ in hunt.fire(low_priority=True))
            yield from (0.8 + 0.2 * done for done in hunt.shrink())
        finally:
            is_outdated = self._next is not None
            if hunt.fired and not is_outdated:
                self.examples = hunt.examples()
            # One that a save cut short serves only if there is no other.
            is_whole = hunt.fired == hunt.count or not is_outdated
            if hunt is self.hunt and hunt.fired and (is_whole or not self._baseline):
                if self._baseline:
                    self._baseline.before = None  # or every hunt so far would stay in memory
                self._baseline = hunt

    def _solver(self) -> Picked:
        bench = self._bench
        return bench.revision.plugin or find_solver(editing.scene_on_show(bench).solver)
