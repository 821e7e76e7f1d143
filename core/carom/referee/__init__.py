"""Says which bounces a player would call bugs, and why."""

from carom.referee.findings import Finding, group_by_cause
from carom.referee.referee import Referee, judge

__all__ = ["Finding", "Referee", "group_by_cause", "judge"]
