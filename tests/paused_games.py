"""Ways to test that a paused game's answers after rewinds are those of new replays."""

from contextlib import closing

import numpy as np

from carom_games.boxes import boxes
from carom_games.protocol import Controls, Write
from carom_games.recording.log_lines import frames_of
from carom_games.recording.stored_shots import Step
from carom_games.replay.ball_values import find_ball
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import Shooter
from carom_visualizer.sources import open_source


def replayer_of(file="run.jsonl"):
    run = open_source(file).watched(must=True)
    return Replayer(run, run.game_to_replay())


def moves_to(game, replayer, frame, places):
    """A path for each of these places of the ball's centre."""
    ball = find_ball(replayer.layout, game.ask(ScriptedPath(frame, {}), frame), frame, 0)
    centre = ball.layout.body.by_frame(ball.part)[0, ball.row, :2]

    def writes(place):
        return [
            Write(key, ball.row, column, ball.read((key, column)) + float(by))
            for refs, by in zip(ball.layout.places, np.round(place - centre), strict=True)
            for key, column in refs
        ]

    return [ScriptedPath(frame, {frame: writes(place)}) for place in places]


def brick_places(frame, file="run.jsonl"):
    """Of three bricks, so that shots from there break them."""
    recording = open_source(file).recording
    bricks = [b for b in recording.blocks_at(frame) if not (b.wall or b.paddle)]
    ball = recording.ball_at(frame).position
    spread = bricks[:: max(1, len(bricks) // 3)][:3]
    return [tuple(b.rect.centre) for b in spread] or [(ball.x + 9, ball.y), (ball.x, ball.y - 9)]


def compare_with_replays(frame=40, file="run.jsonl", frames=40):
    """Assert that each answer is that of a new replay. Gives the game that tried to rewind."""
    replayer = replayer_of(file)

    def logs(game, paths):
        captures = (game.ask(path, frame + frames) for path in paths)
        return [frames_of(capture, replayer.layout, frame + 1) for capture in captures]

    with closing(PausedGame(replayer)) as game, closing(PausedGame(replayer, False)) as plain:
        paths = moves_to(game, replayer, frame, brick_places(frame, file))
        wanted = logs(plain, paths)
        assert len({tuple(log) for log in wanted}) > 1
        assert logs(game, paths + paths[::-1]) == wanted + wanted[::-1]
    return game


def paddle_after(replayer, frame, held, frames=5):
    """For each set of keys, the paddle's x once they have been held from this frame on."""
    with Shooter(replayer, frame) as shooter:
        results = shooter.run([[Step(frames, controls=Controls(frozenset(keys)))] for keys in held])
        assert shooter.lab.starts == 1
    return [boxes(result.frames[-1], replayer.layout.paddles[0])[0][0] for result in results]
