"""The referee's first step: from a log to straight runs and turns."""

from carom.run.motion.fitting import Motion, fit_motion, gravity_per_frame
from carom.run.motion.turns import find_turns

__all__ = ["Motion", "find_turns", "fit_motion", "gravity_per_frame"]
