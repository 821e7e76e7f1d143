"""The referee's last step: why each fault happened, from what the faults share and good bounces lack."""

from carom.referee.causes.evidence import Case
from carom.referee.causes.explaining import explain

__all__ = ["Case", "explain"]
