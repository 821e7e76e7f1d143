"""Sums of a game's variables, kept in their shortest form."""

import math
from dataclasses import dataclass

from carom_games.patches import Clause, Expr, Local, Name, Op, op


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[Expr, float], ...] = ()
    constant: float = 0.0

    @classmethod
    def of(cls, term: Expr, factor: float = 1.0) -> "Sum":
        return cls(((term, factor),))

    def __add__(self, other: "Sum") -> "Sum":
        factors = dict(self.terms)
        for term, factor in other.terms:
            factors[term] = factors.get(term, 0.0) + factor
        terms = tuple((term, factor) for term, factor in factors.items() if abs(factor) > 1e-9)
        return Sum(terms, self.constant + other.constant)

    def __mul__(self, by: float) -> "Sum":
        return Sum() + Sum(tuple((term, n * by) for term, n in self.terms), self.constant * by)

    def __sub__(self, other: "Sum") -> "Sum":
        return self + other * -1

    @property
    def expr(self) -> Expr:
        parts = [(_times(term, abs(factor)), factor > 0) for term, factor in self.terms]
        if constant := round(self.constant, 2):
            parts.append((abs(constant), constant > 0))
        if not parts:
            return 0.0
        first = next((part for part in parts if part[1]), parts[0])
        parts.remove(first)
        whole = first[0] if first[1] else op("-", first[0])
        for term, adds in parts:
            whole = op("+" if adds else "-", whole, term)
        return whole


def _times(term: Expr, factor: float) -> Expr:
    if math.isclose(factor, 1):
        return term
    if factor < 1 and math.isclose(1 / factor, round(1 / factor)):
        return op("/", term, float(round(1 / factor)))
    return op("*", term, factor)


def compare(left: Sum, how: str, right: Sum) -> Expr:
    """Compare two sums, with their plain numbers gathered on the right."""
    if not left.terms:
        return op(how, left.expr, right.expr)
    shift = Sum(constant=left.constant)
    return op(how, (left - shift).expr, (right - shift).expr)


def length_of(expr: Expr) -> int:
    """Count about how many letters it takes."""
    match expr:
        case Op(name, args):
            return len(name) + 2 + sum(map(length_of, args))
        case Name(text) | Local(text) | Clause(text):
            return len(text)
    return len(f"{expr:g}")
