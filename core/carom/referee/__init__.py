"""Says which bounces a player would call bugs, and why."""

from carom.referee.findings import Finding
from carom.referee.referee import Referee, judge

__all__ = ["Finding", "Referee", "judge"]
