"""Spell expressions and plain statements as one file's author would."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from carom_games.patches import (
    Assign,
    CannotSpell,
    Clause,
    Code,
    Copy,
    Expr,
    Local,
    Name,
    Negate,
    Node,
    Op,
)
from carom_games.runtimes.python.editing.outline import Outline, parse

_IF, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)
_BINDING = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(("<", ">", "<=", ">=", "==", "!="), _COMPARE),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
    "**": _POWER,
}
_OF_TREES = {ast.Or: _OR, ast.And: _AND, ast.Not: _NOT, ast.USub: _SIGN, ast.Compare: _COMPARE}
_OF_TREES |= dict.fromkeys((ast.Add, ast.Sub), _SUM)
_OF_TREES |= dict.fromkeys((ast.Mult, ast.Div, ast.FloorDiv, ast.Mod), _PRODUCT)
_OF_TREES |= dict.fromkeys((ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant), _ATOM)
_BUILT_IN, _FROM_MATH = ("abs", "min", "max", "int"), ("cos", "sin", "radians", "pi")
_TURTLE_SETTERS = {"xcor": "setx", "ycor": "sety", "heading": "setheading"}
_TK_CORNER = re.compile(r"(.+)\.coords\((.+)\)\[([0-3])\]")
_SHORTEST_LIMIT, _LONGEST_LIMIT = 88, 120


class Speller:
    def __init__(self, outline: Outline) -> None:
        self._outline, text = outline, outline.text
        trees = list(ast.walk(outline.module))
        self._words = set(re.findall(r"\w+", text))
        stored = {t.id for t in trees if isinstance(t, ast.Name) and isinstance(t.ctx, ast.Store)}
        stored |= {t.arg for t in trees if isinstance(t, ast.arg)}
        self._shadowed = stored.intersection(_BUILT_IN)
        styles = Counter("_" in n for n in stored if re.fullmatch(r"[a-z]+[A-Z_][a-zA-Z_]*", n))
        self._is_camel = styles[False] > styles[True]
        self._quote = '"' if text.count('["') >= text.count("['") else "'"
        self._multiplies = bool(re.search(r"\*= ?-1\b", text))
        longest = max(map(len, outline.lines), default=0)
        self.width = min(max(longest, _SHORTEST_LIMIT), _LONGEST_LIMIT)
        self._corners: dict[str, str] = {}
        self.needs_math = False
        """Something was spelled that needs `import math`, which the file lacks."""

    def name(self, variable: Name | Local) -> str:
        if isinstance(variable, Name):
            if variable.text in self._corners:
                return self._corners[variable.text]
            return re.sub(r"\['(\w+)'\]", rf"[{self._quote}\1{self._quote}]", variable.text)
        first, *rest = variable.words.split()
        name = first + "".join(w.title() if self._is_camel else f"_{w}" for w in rest)
        while name in self._words or keyword.iskeyword(name):
            name += "_"
        return f"{variable.owner}.{name}" if variable.owner else name

    @contextmanager
    def naming_corners(self, block: Sequence[Code]) -> Iterator[list[str]]:
        """Give lines that ask Tk once for each item that the block would ask for often."""
        found = (_TK_CORNER.fullmatch(name.text) for name in _names_in(block))
        counts, lines = Counter((match[1], match[2]) for match in found if match), []
        moves = any(isinstance(code, Assign) and isinstance(code.target, Name) for code in block)
        for canvas, item in (key for key, count in counts.items() if count > 1 and not moves):
            box = self.name(Local(re.findall(r"[^\W\d]\w*", item)[-1] + " box"))
            lines.append(f"{box} = {canvas}.coords({item})")
            self._corners |= {f"{canvas}.coords({item})[{n}]": f"{box}[{n}]" for n in range(4)}
        yield lines
        self._corners = {}

    def expression(self, expr: Expr, binding: int = _IF) -> str:
        """Spell it, in brackets if it binds less tightly than `binding`."""
        text, own = self._bound(expr)
        return f"({text})" if own < binding else text

    def _bound(self, expr: Expr) -> tuple[str, int]:
        match expr:
            case Name() | Local():
                return self.name(expr), _ATOM
            case Clause(text=text):
                tree = parse(f"({text}\n)").body[0].value  # type: ignore[attr-defined]
                return text, _OF_TREES.get(type(getattr(tree, "op", tree)), _IF)
            case Op():
                return self._operation(expr.name, expr.args)
        return f"{expr:.6g}", _SIGN if expr < 0 else _ATOM

    def _operation(self, name: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        if name == "not":
            return f"not {self.expression(args[0], _NOT)}", _NOT
        if name == "-" and len(args) == 1:
            return f"-{self.expression(args[0], _POWER)}", _SIGN
        if name in _BINDING:
            return f" {name} ".join(self._operands(name, args)), _BINDING[name]
        if name == "if":
            test, yes, no = (self.expression(arg, _OR) for arg in args)
            return f"{yes} if {test} else {no}", _IF
        texts = list(map(self.expression, args))
        if name == "overlaps":
            return f"{texts[0]}.colliderect({texts[1]})", _ATOM
        if name in self._shadowed:
            raise CannotSpell(f"the game has a variable called {name}")
        name = self._from_math(name) if name in _FROM_MATH else name
        return (f"{name}({', '.join(texts)})" if texts else name), _ATOM

    def _operands(self, name: str, args: tuple[Expr, ...]) -> list[str]:
        binding = _BINDING[name]
        first = {"or": _NOT, "and": _AND, "**": _ATOM}.get(name, binding + (binding == _COMPARE))
        later = first if binding < _SUM else binding + 1
        return [self.expression(arg, later if n else first) for n, arg in enumerate(args)]

    def _from_math(self, name: str) -> str:
        for tree in self._outline.module.body:
            for alias in getattr(tree, "names", ()):
                if isinstance(tree, ast.Import) and alias.name == "math":
                    return f"{alias.asname or 'math'}.{name}"
                if getattr(tree, "module", "") == "math" and alias.name in (name, "*"):
                    return str(alias.asname or name)
        self.needs_math = True
        return f"math.{name}"

    def wrapped(self, expr: Expr, column: int, new_line: str) -> str:
        """Spell it from this column on. Break a long one before an "and" or an "or"."""
        text = self.expression(expr)
        is_short = column + len(text) < self.width and not re.search("[\r\n]", text)
        if is_short:
            return text
        if not (isinstance(expr, Op) and expr.name in ("and", "or")):
            return text if column + len(text) >= self.width and "\n" not in text else f"({text})"
        first, *rest = self._operands(expr.name, expr.args)
        lines = [first]
        for part in rest:
            if column + len(lines[-1]) + len(part) + 8 < self.width:
                lines[-1] += f" {expr.name} {part}"
            else:
                lines.append(f"{expr.name} {part}")
        return f"({new_line.join(lines)})"

    def statement(self, code: Assign | Negate | Copy) -> str:
        if isinstance(code, Copy):
            return self._copy(code.node, code.swap)
        if isinstance(code, Negate):
            if self._multiplies and not code.target.text.endswith(")"):
                return f"{self.name(code.target)} *= -1"
            code = Assign(code.target, Op("-", (code.target,)))
        (variable, value, how), target = code, self.name(code.target)
        if isinstance(value, bool):
            return f"{target} = {value}"
        if corner := isinstance(variable, Name) and _TK_CORNER.fullmatch(variable.text):
            ways = {"=": Op("-", (value, code.target)), "+=": value, "-=": Op("-", (value,))}
            by = [self.expression(ways[how]), "0"][:: -1 if int(corner[3]) % 2 else 1]
            return f"{corner[1]}.move({corner[2]}, {', '.join(by)})"
        owner, _, getter = target.removesuffix("()").rpartition(".")
        if target.endswith("()") and getter in _TURTLE_SETTERS:
            whole = value if how == "=" else Op(how[0], (code.target, value))
            return f"{owner}.{_TURTLE_SETTERS[getter]}({self.expression(whole)})"
        return f"{target} {how} {self.expression(value)}"

    def _copy(self, node: Node, swap: tuple[Name, Name] | None) -> str:
        if swap is None:
            return node.text
        old, new = map(self.name, swap)
        text = re.sub(rf"(?<![\w.]){re.escape(old)}(?!\w)", lambda _: new, node.text)
        if text == node.text:
            raise CannotSpell(f"line {node.line} has no {old}")
        return text


def _names_in(code: object) -> Iterator[Name]:
    if isinstance(code, Name):
        yield code
    elif isinstance(code, tuple | list):
        yield from (name for part in code for name in _names_in(part))
