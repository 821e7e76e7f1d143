"""The referee's first step: from a log to straight runs and turns."""

from carom.run.motion.fitting import Motion, fit_motion
from carom.run.motion.turns import changes_direction

__all__ = ["Motion", "changes_direction", "fit_motion"]
