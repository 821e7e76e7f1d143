"""A trace's numbers, as people read them."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from carom.trace import Check, Value
from carom_visualizer.figure.text import Line, Span, printable

_NAME = re.compile(r"[A-Za-z_][A-Za-z_0-9]*'?")
_FIELD = re.compile(r"\{([A-Za-z_][A-Za-z_0-9]*'?)\}")
_ROLES = {"dot1": "dot1", "dot2": "dot2", "n": "normal", "v": "ball", "v'": "ball"}


@lru_cache(maxsize=1024)
def number(value: float, decimals: int = 2) -> str:
    """Trailing zeros mean "rounded", so that 7.999 < 8 never reads as 8 < 8.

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


def shown(value: Value, decimals: int = 2) -> str:
    if value is None:
        return "none"
    if isinstance(value, tuple):
        return f"({number(value[0], decimals)}, {number(value[1], decimals)})"
    return number(value, decimals)


def verdict_role(check: Check) -> str:
    return "text" if check.passed is None else "pass" if check.passed else "fail"


def role_of(name: str, check: Check, otherwise: str = "text") -> str:
    return verdict_role(check) if name == "ratio" else _ROLES.get(name, otherwise)


def label_lines(template: str, check: Check, role: str, decimals: int) -> list[Line]:
    """ "{d}" becomes "d = 6.4", in the colour that d has on the canvas."""
    lines = []
    for text in printable(template[:300]).split("\n")[:6]:
        line = []
        for count, part in enumerate(_FIELD.split(text)):
            if count % 2 and part in check.values:
                value = f"{part} = {shown(check.values[part], decimals)}"
                line.append(Span(value, role_of(part, check, role), bold=part == "ratio"))
            elif part:
                line.append(Span(f"{{{part}}}" if count % 2 else part, role))
        lines.append(line)
    return lines


def _substituted(text: str, values: Mapping[str, Value], decimals: int) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[0] not in values:
            return match[0]
        value = shown(values[match[0]], decimals).replace(" ", "\xa0")
        after_a_sign = text[: match.start()].rstrip().endswith(("−", "·", "+", "*"))
        return f"({value})" if value.startswith("−") and after_a_sign else value

    return _NAME.sub(fill, text)


def worked(check: Check, decimals: int = 2) -> list[tuple[Line, Line]]:
    """Each line of a test's formula in symbols, and again with the live numbers in it."""
    rows = []
    for text in filter(None, printable(check.formula[:1000]).split("\n")):
        name, equals, right = text.partition(" = ")
        if equals and name in check.values:
            role, result = role_of(name, check), shown(check.values[name], decimals)
            numbers = _substituted(right, check.values, decimals)
            working = [] if numbers == result else [Span(f"= {numbers} ", "muted")]
            rows.append(
                (
                    [Span(name, role), Span(f" = {right} ")],
                    [*working, Span(f"=\xa0{result}".replace(", ", ",\xa0"), role, True)],
                )
            )
        else:
            numbers = _substituted(text, check.values, decimals)
            live = [Span(numbers, verdict_role(check), True)] if numbers != text else []
            rows.append(([Span(text + (":  " if live else ""))], live))
    unused = [name for name in check.values if name not in _NAME.findall(check.formula)]
    if unused and not rows:
        rows.append(
            ([], [Span("  ".join(f"{n} {shown(check.values[n], decimals)}" for n in unused))])
        )
    return rows


def has_dots(check: Check) -> bool:
    return "dot1" in check.values and "dot2" in check.values
