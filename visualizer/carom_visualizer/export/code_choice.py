"""Pick the finding whose lines are set under a picture."""

from collections.abc import Sequence

from carom import CaromError, Finding
from carom.wording import listed
from carom_games.recording.watched_run import Code, key_of
from carom_visualizer.export.options import Options
from carom_visualizer.sources import finding_at

_FRAMES_NAMED = 6


def finding_with_code(
    findings: Sequence[Finding], code: Code, options: Options, frame: int
) -> tuple[Finding, int]:
    """Give it with the frame to show, which is another than `frame` only if none was chosen."""
    known = [finding for finding in findings if code.get(key_of(finding))]
    own = [finding for finding in known if options.ball in (None, finding.ball)]
    first, last = options.frames or (frame, frame)
    if options.frame is None and options.frames:
        own = [found for found in own if found.frame <= last and first <= found.last_frame]
    else:
        first = last = frame
    if first <= frame <= last and (found := finding_at(own, frame)):
        return found, frame
    if options.frame is None and own:
        found = min(own, key=lambda finding: finding.severity)
        key = found.key_frame
        return found, max(first, min(last, key)) if options.frames else key
    raise CaromError(f"code: {_why_none(findings, known, options, range(first, last + 1))}")


def _why_none(
    findings: Sequence[Finding], known: Sequence[Finding], options: Options, frames: range
) -> str:
    faults = [finding for finding in findings if finding.severity == "fault"]
    if not (faults or known):
        return "this run has no fault, so it has no lines at fault"
    if not known:
        return "no lines were found for the faults of this run"
    where = f"frames {frames[0]}-{frames[-1]}" if len(frames) > 1 else f"frame {frames[0]}"
    during = (f for f in faults if f.frame <= frames[-1] and frames[0] <= f.last_frame)
    if any(options.ball in (None, fault.ball) for fault in during):
        cause = f"no lines were found for the fault in {where}"
    else:
        whose = "" if options.ball is None else f" of ball {options.ball}"
        cause = f"there is no fault{whose} in {where}, so no line is at fault"
    others = [str(frame) for frame in dict.fromkeys(finding.key_frame for finding in known)]
    if len(others) > _FRAMES_NAMED:
        others[_FRAMES_NAMED:] = [f"{len(others) - _FRAMES_NAMED:,} more"]
    return f"{cause}. There are lines for frame{'s' * (len(others) > 1)} {listed(others)}"
