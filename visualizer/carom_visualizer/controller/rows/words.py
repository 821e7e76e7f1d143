"""A row of a panel that is only text."""

from typing import NamedTuple


class Words(NamedTuple):
    text: str
    role: str = "muted"
    icon: str = ""
    """"pass", "note", "fault" or nothing."""
