"""Ways to test that a paused game's answers after rewinds are those of new replays."""

from contextlib import closing

import numpy as np

from carom_games.protocol import Write
from carom_games.recording.log_lines import frames_of
from carom_games.replay.ball_values import find_ball
from carom_games.replay.paused_game import PausedGame, ScriptedPath, Shot
from carom_games.replay.replayer import Replayer
from carom_visualizer.sources import open_source


def replayer_of(file="run.jsonl"):
    run = open_source(file).watched(must=True)
    return Replayer(run, run.game_to_replay())


def shots_about(game, replayer, frame, places, frames=40):
    """A shot for each of these places of the ball's centre."""
    ball = find_ball(replayer.layout, game.ask(ScriptedPath(frame, {}), frame), frame, 0)
    centre = ball.layout.body.by_frame(ball.part)[0, ball.row, :2]
    return [
        Shot(
            [
                Write(key, ball.row, column, ball.read((key, column)) + float(by))
                for refs, by in zip(ball.layout.places, np.round(place - centre), strict=True)
                for key, column in refs
            ],
            frames,
        )
        for place in places
    ]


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

    def logs(captures):
        return [frames_of(capture, replayer.layout, frame + 1) for capture in captures]

    with closing(PausedGame(replayer)) as game, closing(PausedGame(replayer, False)) as plain:
        shots = shots_about(game, replayer, frame, brick_places(frame, file), frames)
        wanted = logs(plain.shoot(frame, shots))
        assert len({tuple(log) for log in wanted}) > 1
        assert logs(game.shoot(frame, shots * 2)) == wanted * 2
        assert [logs(game.shoot(frame, [shot]))[0] for shot in shots[::-1]] == wanted[::-1]
    return game
