"""How far to run ahead while a drag changes the scene in every frame."""

from carom import Run

_BOUNCES = 3
_STRIDE = 16


def during_a_drag(run: Run, frame: int, last: int) -> int:
    """Run on from `frame` through the next few bounces, but not past `last`. Gives the end."""
    run.extend(frame)
    while run.can_extend and run.last_frame < last:
        before = run.last_frame
        run.extend(min(last, before + _STRIDE))
        if sum(hit > frame for hit in run.hits) >= _BOUNCES:
            break
    return run.last_frame
