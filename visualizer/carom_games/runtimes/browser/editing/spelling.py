"""Spell expressions and plain statements as one file's author would."""

import re
from collections.abc import Callable

from carom_games.patches import (
    Assign,
    CannotSpell,
    Clause,
    Copy,
    Expr,
    Local,
    Name,
    Negate,
    Op,
    op,
)
from carom_games.runtimes.browser.editing.access import Access, parse_expression
from carom_games.runtimes.browser.editing.clauses import is_written, operator_of
from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.syntax.references import is_reference, spell
from carom_games.runtimes.browser.syntax.trees import DECLARATIONS, Tree, children, text_of
from carom_games.runtimes.splices import Splice, Splicer

_COMMA, _IF, _OR, _AND, _EQUAL, _COMPARE, _SUM, _PRODUCT, _POWER, _SIGN, _ATOM = range(11)
_SIGNS = {"or": "||", "and": "&&", "==": "===", "!=": "!=="}
_ORDERS = ("<", ">", "<=", ">=")
_BINDING = {
    "||": _OR,
    "&&": _AND,
    **dict.fromkeys(("==", "!=", "===", "!=="), _EQUAL),
    **dict.fromkeys((*_ORDERS, "in", "instanceof"), _COMPARE),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys("*/%", _PRODUCT),
    "**": _POWER,
}
_OF_TREES = {"sequence_expression": _COMMA, "unary_expression": _SIGN, "update_expression": _SIGN}
_OF_TREES |= dict.fromkeys(("identifier", "number", "true", "false", "this", "string"), _ATOM)
_OF_TREES |= {f"{kind}_expression": _ATOM for kind in ("member", "subscript", "call", "non_null")}
_FROM_MATH = ("abs", "min", "max", "cos", "sin", "floor", "ceil", "trunc", "round", "sqrt", "pow")
_TESTS = ("not", "and", "or", "==", "!=", *_ORDERS)


class Speller:
    """It writes for one place in the file."""

    def __init__(
        self, layout: Layout, style: Style, access: Access, name_of: Callable[[Local], str]
    ) -> None:
        self._layout, self._style, self._access, self._name_of = layout, style, access, name_of

    def expression(self, expr: Expr, binding: int = _IF) -> str:
        """Spell it, in brackets if it binds less tightly than `binding`."""
        text, own = self._bound(_plain(expr))
        return f"({text})" if own < binding else text

    def _bound(self, expr: Expr) -> tuple[str, int]:
        match expr:
            case Name(text):
                return self._access.spell(text), _ATOM
            case Local():
                return self._name_of(expr), _ATOM
            case Clause(text=text):
                tree = parse_expression(text, self._layout.source.suffix)
                if tree.type == "binary_expression":
                    return text, _BINDING.get(operator_of(tree), _IF)
                return text, _OF_TREES.get(tree.type, _IF)
            case Op():
                return self._operation(expr.name, expr.args)
        return f"{expr:.6g}", _SIGN if expr < 0 else _ATOM

    def _operation(self, name: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        if name == "not":
            return f"!{self.expression(args[0], _SIGN)}", _SIGN
        if name == "-" and len(args) == 1:
            return f"-{self._number(args[0], _ATOM)}", _SIGN
        if name == "if":
            return "{} ? {} : {}".format(*(self.expression(arg, _OR) for arg in args)), _IF
        if name == "%":  # JavaScript's own has the sign of its left side
            left, right = self._number(args[0], _PRODUCT), self._number(args[1], _POWER)
            return f"({left} % {right} + {right}) % {right}", _PRODUCT
        if name == "**" and self._style.is_old:
            name = "pow"
        if (sign := _SIGNS.get(name, name)) in _BINDING:
            return f" {sign} ".join(self._operands(sign, args)), _BINDING[sign]
        if name not in (*_FROM_MATH, "pi"):
            raise CannotSpell(f'JavaScript has no "{name}"')
        if "Math" in self._layout.scopes.top.bindings:
            raise CannotSpell("the game has a variable called Math")
        inside = ", ".join(self._number(arg, _IF) for arg in args)
        return "Math.PI" if name == "pi" else f"Math.{name}({inside})", _ATOM

    def _operands(self, sign: str, args: tuple[Expr, ...]) -> list[str]:
        binding = _BINDING[sign]
        if binding <= _AND:
            return [self.expression(arg, _EQUAL if sign == "||" else _AND) for arg in args]
        if binding == _EQUAL:  # a flag may be 1, which is not `true`
            as_tests = any(map(_is_test, args))
            return [
                f"Boolean({self.expression(arg)})"
                if as_tests and not _is_test(arg)
                else self.expression(arg, _SUM)
                for arg in args
            ]
        first = {_POWER: _ATOM, _COMPARE: _SUM}.get(binding, binding)
        return [self._number(arg, binding + 1 if n else first) for n, arg in enumerate(args)]

    def _number(self, expr: Expr, binding: int) -> str:
        is_flag = isinstance(expr, Name) and self._access.kind_of(expr.text) == "boolean"
        return f"Number({self.expression(expr)})" if is_flag else self.expression(expr, binding)

    def wrapped(self, expr: Expr, column: int, new_line: str) -> str:
        """Spell it from this column on. Break a long one at an "and", an "or" or a choice."""
        text, expr, width = self.expression(expr), _plain(expr), self._style.width
        if column + len(text) + len(") {") <= width or not isinstance(expr, Op):
            return text
        if expr.name == "if":
            test, yes, no = (self.expression(arg, _OR) for arg in expr.args)
            return f"{test}{new_line}? {yes}{new_line}: {no}"
        if expr.name not in ("and", "or", "+"):
            return text
        sign = _SIGNS.get(expr.name, expr.name)
        text, *rest = self._operands(sign, expr.args)
        column += len(text)
        for part in rest:
            column += len(f" {sign} {part}")
            if column + len(") {") <= width:
                text += f" {sign} {part}"
            else:
                leads = self._style.leads_with_operator
                text += f"{new_line}{sign} {part}" if leads else f" {sign}{new_line}{part}"
                column = len(new_line + part)
        return text

    def statement(self, code: Assign | Negate, column: int, new_line: str) -> str:
        """Spell it with no semicolon."""
        variable = code.target
        if isinstance(variable, Local):
            target, kind = self._name_of(variable), ""
            column += len("const ")
        else:
            target = self._access.spell(variable.text, is_assigned=True)
            kind = self._access.kind_of(variable.text)
        if isinstance(code, Negate):
            if kind == "choice" or (self._style.multiplies and self.expression(variable) == target):
                return f"{target} *= -1"
            code = Assign(variable, op("-", variable))
        _, value, how = code
        is_test = isinstance(value, bool) or _is_test(value)
        if kind and kind != ("boolean" if is_test else "number"):
            raise CannotSpell(f"the type of {target} does not allow its new value")
        if isinstance(value, bool):
            return f"{target} = {str(value).lower()}"
        head = f"{target} {how} "
        return head + self.wrapped(value, column + len(head), new_line)

    def copy(self, code: Copy, tree: Tree) -> str:
        """Spell it with no semicolon. `tree` is the statement that is copied."""
        if tree.type in DECLARATIONS:
            raise CannotSpell(f"line {code.node.line} declares a variable")
        whole = children(tree)[0] if tree.type == "expression_statement" else tree
        text, swapped = text_of(whole), list[Splice]()
        pending = [whole]
        for part in pending:
            name, is_assigned = spell(part) if is_reference(part) else None, is_written(part)
            if code.swap and name == code.swap[0].text:
                start = len((whole.text or b"")[: part.start_byte - whole.start_byte].decode())
                new = self._access.spell(code.swap[1].text, is_assigned)
                swapped.append(Splice(start, start + len(text_of(part)), new))
                continue
            if name and is_assigned:
                self._access.spell(name, is_assigned)
            pending += children(part)
        if code.swap and not swapped:
            raise CannotSpell(f"line {code.node.line} has no {code.swap[0].text}")
        return re.sub(r";\Z", "", Splicer(text, swapped).whole())


def _is_test(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.name in _TESTS


def _is_positive(expr: Expr) -> bool:
    """Tell whether it is sure to be zero or more."""
    if not isinstance(expr, Op):
        return isinstance(expr, float) and expr >= 0
    if expr.name == "max":
        return any(map(_is_positive, expr.args))
    return expr.name == "abs" or (expr.name in "+*/" and all(map(_is_positive, expr.args)))


def _plain(expr: Expr) -> Expr:
    """Put its outermost operation in terms that JavaScript has."""
    match expr:
        case Op("and" | "or" as name, args):
            return op(name, *map(_plain, args))
        case Op(name, (first, second, *rest)) if name in _ORDERS and rest:
            return op("and", op(name, first, second), _plain(op(name, second, *rest)))
        case Op("//", args):
            return op("floor", args[0] if args[1] == 1 else op("/", *args))
        case Op("int", (value,)):
            return op("floor" if _is_positive(value) else "trunc", value)
        case Op("radians", (degrees,)):
            return op("/", op("*", degrees, op("pi")), 180.0)
    return expr
