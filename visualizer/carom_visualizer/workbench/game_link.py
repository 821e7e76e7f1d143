"""The code of a watched game, as it was when last saved. It answers on threads."""

from collections.abc import Callable

import numpy as np

from carom import Recording, Rect, judge
from carom_games import moved_ball
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.moved_ball import Move, MovedRun
from carom_games.recording.watched_run import WatchedRun
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.verify.recheck import recheck
from carom_games.verify.verdicts import Recheck
from carom_visualizer.workbench.game_answers import GamePicture, TracedFrame
from carom_visualizer.workbench.latest import Latest


class GameLink:
    def __init__(
        self, run: WatchedRun, recorded: Recording, game: Game, on_error: Callable[[str], None]
    ) -> None:
        self._replayer, self._recorded = Replayer(run, game), recorded
        self._paused, self._for_checks = PausedGame(self._replayer), Replayer(run, game)
        self._asking, self._checking = Latest(on_error), Latest(on_error)
        self._before_move: tuple[object, Capture] | None = None

    @property
    def is_busy(self) -> bool:
        return self._asking.is_busy or self._checking.is_busy

    @property
    def is_checking(self) -> bool:
        return self._checking.is_busy

    def deliver(self) -> bool:
        return self._asking.deliver() | self._checking.deliver()

    def close(self) -> None:
        self._for_checks.is_cancelled = self._replayer.is_cancelled = True
        self._checking.close(lambda: None)
        self._asking.close(lambda: self._paused.close())

    def check(self, take: Callable[[Recheck], None]) -> None:
        replayer = self._for_checks

        def work() -> Recheck:
            faults = [found for found in judge(self._recorded) if found.severity == "fault"]
            return recheck(replayer, self._recorded, faults)

        def use_its_variables() -> None:
            if replayer.waits or replayer.layout != self._replayer.layout:
                self._paused.close()
                self._replayer, self._paused, self._before_move = (
                    replayer,
                    PausedGame(replayer),
                    None,
                )

        def finish(result: Recheck) -> None:
            self._asking.ask("variables", use_its_variables, lambda _: take(result))

        self._checking.ask("check", work, finish)

    def trace(
        self,
        path: ScriptedPath,
        frame: int,
        run: Recording,
        ball: int,
        take: Callable[[TracedFrame], None],
    ) -> None:
        def work() -> TracedFrame:
            capture, replayer = self._paused.ask(path, frame, in_full=True), self._replayer
            lines = moved_ball.source_lines(
                capture, replayer.layout, frame, ball, self._recorded, run
            )
            trouble = replayer.describe_trouble(capture)
            return TracedFrame(lines, self._picture_of(capture), trouble)

        self._asking.ask("trace", work, take)

    def move(self, path: ScriptedPath, move: Move, take: Callable[[MovedRun], None]) -> None:
        def work() -> MovedRun:
            if self._before_move is None or self._before_move[0] != (path, move.frame):
                self._before_move = (path, move.frame), self._paused.ask(path, move.frame)
            new = moved_ball.add_move(path, move, self._before_move[1], self._replayer.layout)
            return moved_ball.play_from(
                self._paused, self._replayer, new, move.frame, self._recorded
            )

        self._asking.ask("move", work, take)

    def follow(self, path: ScriptedPath, frame: int, take: Callable[[MovedRun], None]) -> None:
        def work() -> MovedRun:
            return moved_ball.play_from(self._paused, self._replayer, path, frame, self._recorded)

        self._asking.ask("move", work, take)

    def _picture_of(self, capture: Capture) -> GamePicture | None:
        if not (capture.picture and capture.window):
            return None
        width, height, rgb = capture.picture.width, capture.picture.height, capture.picture.rgb
        pixels = np.full((height, width, 4), 170, dtype=np.uint8)
        pixels[..., :3] = np.frombuffer(rgb, np.uint8).reshape(height, width, 3)
        # A game may play on a smaller surface, and scale that to its window.
        layout = self._replayer.layout
        rect = layout.arena if layout.arena and not layout.walls else capture.window.rect
        return GamePicture(Rect(*rect), pixels)
