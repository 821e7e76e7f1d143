"""Says which bounces a player would call bugs, and why.

It reasons in normals: `slants` and `rebounds` compare a turn with the face's own, and `meetings`
finds balls that meet. A recording's velocities follow a scene's rule for gravity, even if its game
adds gravity after the move.
"""

from carom.referee.findings import Finding
from carom.referee.referee import Referee, judge

__all__ = ["Finding", "Referee", "judge"]
