"""How numbers and symbols are written: to how many places, by which names, and which of the two."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from carom.trace import Value

SYMBOL = re.compile(r"(?<![\w'])[A-Za-z_][A-Za-z_0-9]*'?")
_NUMBER = re.compile(r"(?<![\w.-])-?\d+(?:\.\d+)?(?:e[-+]\d+)?(?![\w.])")


@lru_cache(maxsize=1024)
def number(value: float, decimals: int = 2) -> str:
    """Trailing zeros mean "rounded".

    >>> [number(value) for value in (8, 7.999, 0.5, -1e-8)]
    ['8', '8.00', '0.5', '−1e−08']
    """
    if not math.isfinite(value):
        text = "NaN" if value != value else "∞" if value > 0 else "-∞"
    elif abs(value) < 1e-11:
        text = "0"
    elif abs(value) >= 1e9 or (decimals and round(value, decimals) == 0):
        text = f"{value:.1g}" if abs(value) < 1 else f"{value:.3g}"
    else:
        text = f"{round(value, decimals) + 0.0:.{decimals}f}"
        if "." in text and abs(round(value, decimals) - value) < 1e-11:
            text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−")


def rounded_numbers(text: str, decimals: int) -> str:
    """Write each number in a variable's text as a label would."""
    return _NUMBER.sub(lambda found: number(float(found[0]), decimals), text)


def shown(value: Value, decimals: int = 2) -> str:
    if value is None:
        return "none"
    if isinstance(value, tuple):
        return f"({number(value[0], decimals)}, {number(value[1], decimals)})"
    return number(value, decimals)


@dataclass(frozen=True)
class Notation:
    decimals: int = 2
    symbols: tuple[tuple[str, str], ...] = ()
    labels: str = "auto"

    @cached_property
    def _names(self) -> Mapping[str, str]:
        return dict(self.symbols)

    def name(self, symbol: str) -> str:
        """A symbol with a prime follows the one without.

        >>> Notation(symbols=(("v", "vel"),)).name("v'")
        "vel'"
        """
        bare = symbol.removesuffix("'")
        return self._names.get(symbol) or self._names.get(bare, bare) + symbol[len(bare) :]

    def renamed(self, formula: str) -> str:
        return SYMBOL.sub(lambda found: self.name(found[0]), formula) if self.symbols else formula

    def term(self, formula: str, value: str, is_name: bool = False) -> str:
        """A symbol, its value, or both. One that `is_name` stands alone unless more is asked for.

        >>> [Notation(labels=mode).term("d", "8") for mode in ("auto", "symbols", "numbers")]
        ['d = 8', 'd', '8']
        """
        if self.labels == "numbers":
            return value
        is_bare = self.labels == "symbols" or (is_name and self.labels == "auto")
        return self.renamed(formula) + ("" if is_bare else f" = {value}")

    def filled(self, text: str, value: str) -> str:
        """An author's label, with `value` in place of "{}". "r = {}" is a term like Carom's own."""
        formula, equals, rest = text.partition(" = ")
        if equals and rest == "{}":
            is_plain = "$" not in formula and "`" not in formula
            return (self if is_plain else Notation(labels=self.labels)).term(formula, value)
        return text.replace("{}", value)
