"""A trace's formulas and labels, with the live numbers in them."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from carom.trace import Check, Value
from carom_visualizer.figure.notation import SYMBOL, Notation, shown
from carom_visualizer.figure.text import Line, Span, printable

FIELD = re.compile(r"\{([A-Za-z_][A-Za-z_0-9]*'?)\}")
_ROLES = {"dot1": "dot1", "dot2": "dot2", "n": "normal", "v": "ball", "v'": "after"}
_RELATION = re.compile(r"\s*(<=|>=|==|!=|[<>≤≥≠])\s*")
_MOST_DECIMALS = 10


class _Relation(NamedTuple):
    holds: Callable[[float, float], bool]
    opposite: str


_RELATIONS = {
    "<": _Relation(operator.lt, "≥"),
    ">": _Relation(operator.gt, "≤"),
    "==": _Relation(operator.eq, "≠"),
    **dict.fromkeys(("≤", "<="), _Relation(operator.le, ">")),
    **dict.fromkeys(("≥", ">="), _Relation(operator.ge, "<")),
    **dict.fromkeys(("≠", "!="), _Relation(operator.ne, "=")),
}


def verdict_role(check: Check) -> str:
    return "text" if check.passed is None else "pass" if check.passed else "fail"


def role_of(name: str, check: Check, otherwise: str = "text") -> str:
    return verdict_role(check) if name == "ratio" else _ROLES.get(name, otherwise)


def has_dots(check: Check) -> bool:
    return "dot1" in check.values and "dot2" in check.values


def symbols_in(text: str, check: Check) -> tuple[str, ...]:
    """Those that the test has values for, each once."""
    return tuple(name for name in dict.fromkeys(SYMBOL.findall(text)) if name in check.values)


def label_lines(template: str, check: Check, role: str, notation: Notation) -> list[Line]:
    """ "{d}" becomes "d = 6.4", in the colour that d has on the canvas."""
    values, lines = check.values, []

    def bare(found: re.Match[str]) -> str:
        if found[0] not in values:
            return found[0]
        return notation.term(found[0], shown(values[found[0]], notation.decimals), is_name=True)

    for text in printable(template[:300]).split("\n")[:6]:
        line = []
        for count, part in enumerate(FIELD.split(text)):
            if count % 2 and part in values:
                term = notation.term(part, shown(values[part], notation.decimals))
                line.append(Span(term, role_of(part, check, role), bold=part == "ratio"))
            elif count % 2:
                line.append(Span(f"{{{part}}}", role))
            elif part:
                is_as_typed = "$" in part or "`" in part
                line.append(Span(part if is_as_typed else SYMBOL.sub(bare, part), role))
        lines.append(line)
    return lines


def _substituted(text: str, values: Mapping[str, Value], decimals: int) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[0] not in values:
            return match[0]
        value = shown(values[match[0]], decimals).replace(" ", "\xa0")
        after_a_sign = text[: match.start()].rstrip().endswith(("−", "·", "+", "*"))
        return f"({value})" if value.startswith("−") and after_a_sign else value

    return SYMBOL.sub(fill, text)


def formula_lines(check: Check) -> list[str]:
    return [line for line in printable(check.formula[:1000]).split("\n") if line]


def worked(check: Check, notation: Notation) -> list[tuple[Line, Line]]:
    """Each line of a test's formula in symbols, and again with the live numbers in it."""
    rows, values, decimals = [], check.values, notation.decimals
    for text in formula_lines(check):
        name, equals, right = text.partition(" = ")
        if equals and name in values:
            role, result = role_of(name, check), shown(values[name], decimals)
            numbers = _substituted(right, values, decimals)
            working = [] if numbers == result else [Span(f"= {numbers} ", "muted")]
            rows.append(
                (
                    [Span(notation.name(name), role), Span(f" = {notation.renamed(right)} ")],
                    [*working, Span(f"=\xa0{result}".replace(", ", ",\xa0"), role, True)],
                )
            )
        else:
            live = _condition(text, check, notation)
            rows.append(([Span(notation.renamed(text) + (":  " if live else ""))], live))
    if values and not rows:
        rows.append(([], [Span(_listed(values, check, notation))]))
    return rows


def _listed(names: Iterable[str], check: Check, notation: Notation) -> str:
    pairs = ((notation.name(n), shown(check.values[n], notation.decimals)) for n in names)
    return ",  ".join(f"{name} = {value}" for name, value in pairs)


def _condition(text: str, check: Check, notation: Notation) -> Line:
    """What is true of the numbers in a condition: "38 ≥ 16", where "d < r" has failed."""
    names = symbols_in(text, check)
    if not names:
        return []
    clauses = [clause for clause in re.split(r",| and ", text) if _RELATION.search(clause)]
    facts = [_fact(clause, check.values, notation.decimals) for clause in clauses]
    known = [fact for fact in facts if fact]
    if not known or len(known) < len(facts):
        # Carom cannot work it out, so it claims nothing but the values.
        return [Span(_listed(names, check, notation), verdict_role(check), True)]
    holds = all(is_so for _, is_so in known)
    words = " and ".join(words for words, is_so in known if is_so == holds)
    return [Span(words, "pass" if holds else "fail", True)]


def _fact(clause: str, values: Mapping[str, Value], decimals: int) -> tuple[str, bool] | None:
    """A chain such as "0 < ratio ≤ 1" in numbers if it holds, and else its first false link."""
    parts = _RELATION.split(clause.strip())
    operands = [_operand(part, values) for part in parts[::2]]
    numbers, signs = [n for n in operands if n is not None], parts[1::2]
    if len(numbers) < len(operands):
        return None
    # Enough places that 7.999 < 8 does not read as 8.00 < 8.
    while decimals < _MOST_DECIMALS and len({round(n, decimals) for n in numbers}) < len(
        {*numbers}
    ):
        decimals += 1
    words = [shown(n, decimals) for n in numbers]
    for at, sign in enumerate(signs):
        if not _RELATIONS[sign].holds(numbers[at], numbers[at + 1]):
            return f"{words[at]} {_RELATIONS[sign].opposite} {words[at + 1]}", False
    links = (f" {sign} {word}" for sign, word in zip(signs, words[1:], strict=True))
    return words[0] + "".join(links), True


def _operand(text: str, values: Mapping[str, Value]) -> float | None:
    if re.fullmatch(r"[-−]?\d+(\.\d+)?", text):
        return float(text.replace("−", "-"))
    value = values.get(text)
    return value if isinstance(value, float) and value == value else None
