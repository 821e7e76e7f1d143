"""The code of a watched game, as it was when last saved. It answers on threads."""

import copy
from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np

from carom import Recording, Rect, judge
from carom.run.measured import Measured
from carom_games import moves
from carom_games.blame.block_names import name_blocks
from carom_games.capture import Capture
from carom_games.lab.lab import NotReached
from carom_games.layout import Layout
from carom_games.moves import Move, MovedRun
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.verify.recheck import recheck
from carom_games.verify.remeasuring import remeasure
from carom_games.verify.verdicts import Recheck
from carom_visualizer.workbench.game_answers import GamePicture, TracedFrame
from carom_visualizer.workbench.latest import Latest


class GameLink:
    """Closing it cancels the replayer's game, so give each link a `Game` of its own."""

    def __init__(
        self, replayer: Replayer, recorded: Recording, on_error: Callable[[str], None]
    ) -> None:
        self._replayer, self._recorded = replayer, recorded
        self._paused: dict[int | None, PausedGame] = {}
        """By the `plain_from` of the paths that each answers for."""
        self._asking, self._checking = Latest(on_error), Latest(on_error)
        self._before_move: tuple[object, Capture] | None = None

    def with_patch(
        self, files: Mapping[str, bytes], measured: Measured | None, on_error: Callable[[str], None]
    ) -> "GameLink":
        """Link to the same game with these files in place of its own."""
        replayer = copy.copy(self._replayer)
        replayer.game, replayer.measured = replayer.game.afresh().with_sources(files), measured
        return GameLink(replayer, self._recorded, on_error)

    @property
    def is_busy(self) -> bool:
        return self._asking.is_busy or self._checking.is_busy

    def deliver(self) -> bool:
        return self._asking.deliver() | self._checking.deliver()

    def close(self) -> None:
        self._replayer.game.cancel.set()
        self._checking.close(lambda: None)
        self._asking.close(self._end_games)

    def _end_games(self) -> None:
        paused, self._paused, self._before_move = self._paused, {}, None
        for game in paused.values():
            game.close()

    def _game_for(self, path: ScriptedPath) -> PausedGame:
        key = path.plain_from
        if key not in self._paused:
            self._paused[key] = PausedGame(self._replayer, plain_from=key)
        return self._paused[key]

    def check(self, take: Callable[[Recheck], None], take_map: Callable[[Measured], None]) -> None:
        """Try the faults on this code. Then, if it is not the recorded code, measure it."""
        replayer = Replayer(self._replayer.run, self._replayer.game)

        def work() -> Recheck:
            faults = [found for found in judge(self._recorded) if found.severity == "fault"]
            return recheck(replayer, self._recorded, faults)

        def use_its_variables() -> None:
            if replayer.waits or replayer.layout != self._replayer.layout:
                self._end_games()
                self._replayer = replayer
            self._replayer.measured = replayer.measured

        def use_map(measured: Measured | None) -> None:
            if measured:
                self._replayer.measured = measured
                take_map(measured)

        def finish(result: Recheck) -> None:
            self._asking.ask("variables", use_its_variables, lambda _: take(result))
            if replayer.run.fingerprint != replayer.game.fingerprint and result.shots:
                self._checking.ask("map", lambda: _measure(replayer), use_map)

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
            capture = self._game_for(path).ask(path, frame, in_full=True)
            layout, trouble = self._replayer.layout, self._replayer.describe_trouble(capture)
            lines = moves.source_lines(capture, layout, frame, ball, self._recorded, run)
            names = name_blocks(capture, layout, frame, run)
            return TracedFrame(lines, picture_of(capture, layout), trouble, names)

        self._asking.ask("trace", work, take)

    def move(self, path: ScriptedPath, move: Move, take: Callable[[MovedRun], None]) -> None:
        """Its answer is short. `follow` gives the rest."""

        def work() -> MovedRun:
            game, key = self._game_for(path), (path, move.frame, type(move))
            if self._before_move is None or self._before_move[0] != key:
                self._before_move = key, moves.state_before(game, path, move)
            new = moves.add_move(path, move, self._before_move[1], self._replayer)
            return moves.play_from(
                game, self._replayer, new, move.frame, self._recorded, moves.FRAMES_IN_A_DRAG
            )

        self._asking.ask("move", work, take)
        self._asking.ask("rewind", lambda: self._game_for(path).finish_check(), lambda _: None)

    def follow(self, path: ScriptedPath, frame: int, take: Callable[[MovedRun], None]) -> None:
        def work() -> MovedRun:
            game = self._game_for(path)
            return moves.play_from(game, self._replayer, path, frame, self._recorded)

        self._asking.ask("move", work, take)


def _measure(replayer: Replayer) -> Measured | None:
    assert replayer.run.shots
    with suppress(CannotShoot, NotReached), Shooter(replayer, replayer.run.shots.frame) as shooter:
        return remeasure(shooter, always=True)
    return None


def picture_of(capture: Capture, layout: Layout) -> GamePicture | None:
    if not (capture.picture and capture.window):
        return None
    width, height, rgb = capture.picture.width, capture.picture.height, capture.picture.rgb
    pixels = np.full((height, width, 4), 170, dtype=np.uint8)
    pixels[..., :3] = np.frombuffer(rgb, np.uint8).reshape(height, width, 3)
    # A game may play on a smaller surface, and scale that to its window.
    rect = layout.arena if layout.arena and not layout.walls else capture.window.rect
    return GamePicture(Rect(*rect), pixels)
