"""The referee's second step: what a game does on purpose, learnt from its whole run."""

from carom.run.house_rules.learning import Learnt, learn_house_rules
from carom.run.house_rules.record import HouseRules

__all__ = ["HouseRules", "Learnt", "learn_house_rules"]
