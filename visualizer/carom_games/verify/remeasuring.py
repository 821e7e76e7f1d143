"""A fix may change a hitbox. Measure it again, so that no old fact is said of the new code."""

from msgspec.structs import replace

from carom.run.measured import Measured
from carom_games.replay.shooter import Shooter
from carom_games.shots.field import Brick, Paddle, rect_of
from carom_games.shots.reach import find_reach
from carom_games.shots.rig import Rig
from carom_games.shots.serves import Loss
from carom_games.shots.solid_map import measure_things


def remeasure(shooter: Shooter, always: bool = False) -> Measured:
    """Give the run's solid map, with the outlines that the code has now.

    A map on which nothing was wrong is measured again only with `always`.
    """
    run = shooter.replayer.run
    old, stored = run.measured, run.shots
    assert old
    assert stored
    reach = find_reach(run)
    if reach is None or not (always or any(outline.fact for outline in old.outlines)):
        return old
    rig, things = Rig.of(shooter, reach), []
    shots = [stored.shot(number) for number in range(len(stored.shots))]
    for outline in old.outlines:
        aimed = (
            s for s in shots if s.target and s.is_square_on and rect_of(s.target) == outline.rect
        )
        setup = next((shot.setup for shot in aimed), rig.settle)
        field, (x, y, width, height) = rig.field(setup), outline.rect
        alike: list[Brick] | list[Paddle] = (
            [*field.bricks, *field.slants] if outline.surface == "brick" else field.paddles
        )
        gaps = [abs(one.box[0] - x - width / 2) + abs(one.box[1] - y - height / 2) for one in alike]
        things += [(alike[gaps.index(min(gaps))], setup)] if gaps else []
    losses = {side: Loss(at, side in stored.costly_sides) for side, at in old.lost_at.items()}
    outlines, margin = measure_things(rig, things, losses)
    return replace(old, outlines=outlines, margin=margin)
