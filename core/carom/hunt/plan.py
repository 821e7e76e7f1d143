"""Choose a hunt's shots from what the user gave, and say what was assumed."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from carom.hunt.play import Play, play_of_recording, play_of_scene
from carom.hunt.play_shots import PlayShots
from carom.hunt.shots import AimedShots, Shot, ShotSource
from carom.run import Run
from carom.scene import Scene
from carom.scene.grid import has_moving_blocks, index_grid
from carom.scene.model import replace_unchecked
from carom.tolerances import TOLERANCES
from carom.wording import number

_LONG_EVERY = 4
_LONGEST_FRAME = 6.0
"""In usual frames: a tenth of a second, at 60 frames a second."""


class Plan(NamedTuple):
    shots: ShotSource
    remarks: list[str]
    """Sentences on the speeds that are tried, and where they come from."""


def plan_hunt(
    source: Scene | Run | None,
    seed: int,
    speeds: tuple[float, float] | None = None,
    anywhere: bool = False,
    long_frames: bool = False,
) -> Plan:
    shots: ShotSource
    remarks, longest = [], _LONGEST_FRAME if long_frames else 1.0
    if source is None:
        shots = AimedShots(seed, None, speeds)
    elif anywhere and isinstance(source, Scene):
        shots = AimedShots.into(source, seed, speeds)
    else:
        play = play_of_scene(source) if isinstance(source, Scene) else play_of_recording(source)
        longest = max(longest, play.longest_frame)
        if anywhere:
            shots = AimedShots.into(play.levels[0].scene, seed, speeds or play.speeds)
        else:
            shots = in_play = PlayShots.of(play, seed, speeds)
            remarks = _remarks(in_play.play)
    if longest >= TOLERANCES.long_frame:
        shots = LongFrames(shots, seed, longest)
        times = number(round(longest, 1))
        remarks.append(f"One shot in {_LONG_EVERY} has frames up to {times} times as long.")
    return Plan(shots, remarks)


def _remarks(play: Play) -> list[str]:
    low, high = (number(float(f"{speed:.3g}")) for speed in play.speeds)
    speeds = low if low == high else f"{low} to {high}"
    assumed = ", as in a long rally: --speed A-B sets that" * play.is_rally_assumed
    remarks = [f"The ball goes {speeds} px a frame{assumed}."]
    lanes = [lane for level in play.levels for lane in level.court.lanes]
    if top := max((speed for lane in lanes for speed in lane.speeds), default=0.0):
        assumed = ", which is assumed: give one a velocity to set that" * play.is_paddle_assumed
        remarks.append(f"Paddles go up to {number(float(f'{top:.3g}'))}{assumed}.")
    elif lanes:
        remarks.append("Paddles stand still.")
    return remarks


@dataclass(frozen=True)
class LongFrames:
    """Other shots, of which some run as if the game had dropped frames."""

    shots: ShotSource
    seed: int
    longest: float

    def shot(self, number: int) -> Shot:
        usual = self.shots.shot(number)
        if number % _LONG_EVERY != _LONG_EVERY - 1:
            return usual
        scene, longest = usual.scene, self.longest
        blocks, grid = scene.blocks, scene.grid
        if grid and has_moving_blocks(grid):
            blocks, grid = (*blocks, *index_grid(grid).blocks), None
        if any(block.moves for block in blocks):
            # Two frames must take no longer than the usual shot, or a paddle would leave its lane.
            longest = min(longest, scene.frames / 2)
        if longest < TOLERANCES.long_frame:
            return usual
        times = Random(f"{self.seed} {number} long").uniform(TOLERANCES.long_frame, longest)
        ball = scene.balls[0]
        scene = replace_unchecked(
            scene,
            balls=(ball.going(ball.velocity * times),),
            blocks=tuple(
                b.replace(vx=b.vx * times, vy=b.vy * times) if b.moves else b for b in blocks
            ),
            grid=grid,
            frames=max(2, int(scene.frames / times)),
        )
        return usual._replace(scene=scene, long_frame=times, usual=usual)
