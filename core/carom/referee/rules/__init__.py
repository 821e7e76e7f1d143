"""One function for each kind of finding, and the order in which they count."""

from carom.referee.rules.precedence import rule_on
from carom.referee.rules.ruling import Ruling

__all__ = ["Ruling", "rule_on"]
