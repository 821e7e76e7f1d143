"""The referee's last step: causes, from what the faults share and the good bounces lack."""

from carom.referee.causes.evidence import Case
from carom.referee.causes.explaining import explain

__all__ = ["Case", "explain"]
