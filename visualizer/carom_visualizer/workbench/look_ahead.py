"""How far to run ahead while a drag changes the scene in every frame."""

from carom import Rect, Run

_BOUNCES = 2
_STRIDE = 24


def during_a_drag(run: Run, frame: int, last: int, seen: Rect) -> int:
    """Run on from `frame` through the next bounces, or until no ball is `seen`. Gives the end."""
    run.extend(frame)
    while run.can_extend and run.last_frame < last:
        run.extend(min(last, run.last_frame + _STRIDE))
        is_seen = any(map(seen.contains, run.states[-1, :, :2].tolist()))
        if not is_seen or sum(hit > frame for hit in run.hits) >= _BOUNCES:
            break
    return min(last, run.last_frame)
