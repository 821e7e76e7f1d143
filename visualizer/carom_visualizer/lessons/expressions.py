"""Arithmetic and conditions on a lesson's named values. They are parsed and walked, never run.

A value that the frame does not have is None. It spreads through arithmetic, and any comparison
with it is false.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from carom import CaromError, Vec
from carom.errors import unknown
from carom_visualizer.lessons.facts import NAMES, NUMBERS, POINTS, SIDES, WORDS, Fact, Facts

_LONGEST = 200
_HABITS = (("(?<![=!<>])=(?!=)", "== to compare"), ("&", "and for &&"), (r"\|\|", "or for ||"))
_EQUAL, _ABOUT = 0.005, 0.5

# The hyphen in "brick-1.d" or "clamp-dot.face" is part of a name, and that in "x-top.d" is not.
_BARE_NUMBERS = (name for name in NUMBERS if name not in SIDES)
_NUMBER_THEN_MINUS = rf"(?:{'|'.join(_BARE_NUMBERS)}|\d+)-(?!\d+\.[^\W\d])"
_OWNER = rf"(?:(?!{_NUMBER_THEN_MINUS})\w[\w-]*\.(?=[^\W\d]))"
_TERM = re.compile(
    rf"(?P<word_name>{_OWNER}*(?:{'|'.join(WORDS)}))\s*(?P<sign>[=!<>]=|[<>~])\s*"
    r"""(?P<word>"[^"]*"|'[^']*'|[^\s()]+)"""
    r"|(?P<kept>\b(?:and|or|not)\b|[^\W\d]\w*(?=\s*\()|\d+\.?\d*(?:[eE][-+]?\d+)?(?!\w|\.[^\W\d]))"
    rf"|(?P<name>{_OWNER}*(?:[^\W\d]\w*'(?:\.[xy]\b)?|[^\W\d]\w*))"
)
_ARITHMETIC: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: lambda value: value,
}
_RELATIONS: dict[type[ast.AST], Callable[[float, float], bool]] = {
    ast.Lt: operator.lt,
    ast.Gt: operator.gt,
    ast.LtE: operator.le,
    ast.GtE: operator.ge,
    ast.Eq: lambda a, b: abs(a - b) <= _EQUAL,
    ast.NotEq: lambda a, b: abs(a - b) > _EQUAL,
    ast.Is: lambda a, b: abs(a - b) <= _ABOUT,  # "~" is parsed as "is"
}
_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "abs": (1, abs),
    "sqrt": (1, math.sqrt),
    "min": (2, min),
    "max": (2, max),
    "length": (1, lambda a: a.length),
    "dot": (2, Vec.dot),
    "known": (1, lambda value: True),
}
"""Each with the number of its arguments."""
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.And, ast.Or, ast.Not, ast.Load)


class Expression:
    """Such as "top.dot1 / top.dot2", or "d < 2 * r and fault == none"."""

    def __init__(self, text: str, is_condition: bool = False) -> None:
        self.text = text = text.strip()
        self._terms: dict[str, str] = {}
        self._words: dict[str, str] = {}
        try:
            self._tree = self._parse(text)
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            example = "d < 2 * r" if is_condition else "2 * r"
            kind = "a condition" if is_condition else "a name or a calculation"
            tips = (f". Write {right}" for wrong, right in _HABITS if re.search(wrong, text))
            words = f'{text[:60]!r} is not {kind} such as "{example}"{next(tips, "")}'
            raise CaromError(words) from None
        if is_condition and not self.is_condition:
            raise CaromError(f'{text[:60]!r} is not a condition such as "d < 2 * r"')
        for name in self.names:
            if name.rpartition(".")[2] not in NAMES:
                raise CaromError(unknown("number", name.rpartition(".")[2], NAMES))

    @property
    def names(self) -> list[str]:
        return list(self._terms.values())

    @property
    def is_condition(self) -> bool:
        return _is_true_or_false(self._tree)

    def fact(self, facts: Facts) -> Fact:
        """Its value, in the colour of its name if it is only that."""
        if self.text in facts:  # an id such as "top-row" or "x-1" may look like a subtraction
            return facts[self.text]
        value = self._value(self._tree, facts)
        if isinstance(value, bool):
            return Fact("yes" if value else "no")
        named = _find(self.names[0], facts) if isinstance(self._tree, ast.Name) else Fact(None)
        return Fact(value, "muted" if value is None else named.role)

    def holds(self, facts: Facts) -> bool:
        return bool(self._value(self._tree, facts))

    def _parse(self, text: str) -> ast.expr:
        if len(text) > _LONGEST:
            raise ValueError
        if re.fullmatch(r"[^-+*/<>=~()]+\.[^\W\d]\w*'?", text):  # an id can be almost any text
            return ast.Name(self._keep(self._terms, text))
        source = _TERM.sub(self._as_python, text.replace("−", "-"))
        tree = ast.parse(source.replace("~", " is ").replace("^", "**"), mode="eval").body
        for node in ast.walk(tree):
            if not self._is_allowed(node):
                raise ValueError
        return tree

    def _as_python(self, found: re.Match[str]) -> str:
        if found["kept"]:
            return re.sub(r"^0+(?=\d)", "", found[0])
        if found["name"]:
            return self._keep(self._terms, found["name"])
        name, sign, word = found["word_name"], found["sign"], found["word"].strip("\"'")
        kind = name.rpartition(".")[2]
        if sign not in ("==", "!="):
            raise CaromError(f"{kind} is a word, so it takes == or !=, not {sign}")
        if word.endswith(f".{kind}") or (word == kind and name != kind):
            return f"{self._keep(self._terms, name)} {sign} {self._keep(self._terms, word)}"
        if WORDS[kind] and word not in WORDS[kind]:
            raise CaromError(unknown(kind, word, WORDS[kind]))
        return f"{self._keep(self._terms, name)} {sign} {self._keep(self._words, word)}"

    def _keep(self, table: dict[str, str], text: str) -> str:
        """Gives a Python name that stands for it."""
        key = f"_{len(self._terms) + len(self._words)}"
        table[key] = text
        return key

    def _is_allowed(self, node: ast.AST) -> bool:
        match node:
            case ast.Constant(value):
                return type(value) in (int, float)
            case ast.Call(ast.Name(name), arguments, []) if not name.startswith("_"):
                if name not in _FUNCTIONS:
                    raise CaromError(unknown("function", name, _FUNCTIONS))
                return len(arguments) == _FUNCTIONS[name][0]
        return isinstance(node, (ast.Name, *_STRUCTURE, *_ARITHMETIC, *_RELATIONS))

    def _value(self, node: ast.expr, facts: Facts) -> Any:
        def values(*nodes: ast.expr) -> list[Any]:
            return [self._value(one, facts) for one in nodes]

        match node:
            case ast.Constant(number):
                return _applied(float, [number])
            case ast.Name(key):
                return self._words.get(key) or _find(self._terms.get(key, ""), facts).value
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand, facts)
            case ast.UnaryOp(sign, operand):
                return _applied(_ARITHMETIC[type(sign)], values(operand))
            case ast.BinOp(left, operation, right):
                return _applied(_ARITHMETIC[type(operation)], values(left, right))
            case ast.BoolOp(joined, parts):
                return (all if isinstance(joined, ast.And) else any)(values(*parts))
            case ast.Compare(first, relations, others):
                chain = values(first, *others)
                return all(map(_compared, relations, chain, chain[1:]))
            case ast.Call(ast.Name(name), arguments):
                result = _applied(_FUNCTIONS[name][1], values(*arguments))
                return bool(result) if name == "known" else result
        raise AssertionError(node)


def _is_true_or_false(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(_, parts):
            return all(map(_is_true_or_false, parts))
        case ast.UnaryOp(ast.Not(), operand):
            return _is_true_or_false(operand)
        case ast.Compare() | ast.Call(ast.Name("known")):
            return True
    return False


def _find(name: str, facts: Facts) -> Fact:
    """ "q.x" is a coordinate of q."""
    owner, _, axis = name.rpartition(".")
    if name not in facts and axis in ("x", "y") and owner.rpartition(".")[2] in POINTS:
        point, role = facts.get(owner, Fact(None))
        return Fact(getattr(point, axis, None), role)
    return facts.get(name, Fact(None))


def _applied(function: Callable[..., Any], values: list[Any]) -> Any:
    if any(value is None or isinstance(value, str) for value in values):
        return None
    try:
        result = function(*values)
    except (ArithmeticError, ValueError, TypeError, AttributeError):
        return None
    parts = result if isinstance(result, Vec) else [result]
    return result if all(isinstance(part, int | float) for part in parts) else None


def _compared(relation: ast.cmpop, a: Any, b: Any) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return (a == b) == isinstance(relation, ast.Eq)
    is_numeric = isinstance(a, int | float) and isinstance(b, int | float)
    return is_numeric and _RELATIONS[type(relation)](a, b)
