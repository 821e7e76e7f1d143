"""The one error that bad input raises, and help in wording it."""

from collections.abc import Iterable


class CaromError(Exception):
    """Bad input. The message names the file, the line or key, and the cause."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and offer the nearest names."""
    from difflib import get_close_matches  # only a mistake pays for this import

    names = list(known)
    wanted = name[:80].lower()
    nearest = get_close_matches(wanted, names, n=3, cutoff=0.6)
    nearest += [other for other in names if wanted and wanted in other and other not in nearest]
    if nearest:
        return f"unknown {what} {name[:80]!r}; did you mean {' or '.join(nearest[:3])}?"
    return f"unknown {what} {name[:80]!r}; choose from {', '.join(names)}"


def choose(what: str, name: str, known: Iterable[str]) -> str:
    """The one of `known` that `name` spells, in any letter case."""
    names = list(known)
    spelled = name.strip().lower()
    if spelled not in names:
        raise CaromError(unknown(what, name, names))
    return spelled
