"""Rewrite the expression in one Python statement: its test, its list, or its step."""

import ast
import re
from collections.abc import Iterator

from carom_games.patches import CannotSpell, DivideMove, Expr, NearestFirst, SetValue, op
from carom_games.runtimes.python.editing.outline import Outline, targets_of, value_of
from carom_games.runtimes.python.editing.spelling import Speller

_LONG_NAME = 4
Splice = tuple[int, int, str]


def rewrite(
    outline: Outline, speller: Speller, change: SetValue | NearestFirst | DivideMove
) -> list[Splice]:
    tree = outline.trees[change.node]
    value = value_of(tree)
    if value is None:
        raise CannotSpell(f"line {tree.lineno} has no value")
    if isinstance(change, DivideMove):
        return list(_divide(outline, speller, tree, value, change.parts))
    start, end = outline.span(value)
    if isinstance(change, NearestFirst):
        function, *args = _nearest_first(outline, tree, value, speller, change.distance)
        text, indent = f"{function}({', '.join(args)})", outline.indent_of(change.node)
        if len(indent) + start - outline.span(tree)[0] + len(text) >= speller.width:
            new_line = (
                outline.line_end_of(change.node) + indent + ("\t\t" if "\t" in indent else " " * 8)
            )
            text = f"{function}({', '.join(args[:-1])},{new_line}{args[-1]})"
        return [(start, end, text)]
    before, indent = outline.text[outline.span(tree)[0] : start], outline.indent_of(change.node)
    new_line = outline.line_end_of(change.node) + indent + ("\t\t" if "\t" in indent else " " * 8)
    if own_line := re.search(r"[\r\n]+[ \t]*\Z", before):
        new_line, before = own_line[0], own_line[0].lstrip("\r\n").removeprefix(indent) + "("
    column, has_brackets = len(indent) + len(before), "(" in before.rpartition("=")[2]
    text = speller.wrapped(change.value, column, new_line)
    if has_brackets and text != speller.expression(change.value):
        text = text[1:-1]
    if text.count("#") < outline.text.count("#", start, end):
        raise CannotSpell("a comment would be lost")
    return [(start, end, text)]


def _nearest_first(
    outline: Outline, tree: ast.stmt, value: ast.expr, speller: Speller, distance: Expr
) -> list[str]:
    """Give a function to call in place of the value, and its arguments."""
    names = [target.id for target in targets_of(tree) if isinstance(target, ast.Name)]
    if not names:
        raise CannotSpell(f"line {tree.lineno} has no plain variable")
    item, key = names[0], speller.expression(distance)
    if len(names) == 1 and len(item) > _LONG_NAME and not re.search(rf"(?<!\.)\b{item[0]}\b", key):
        item, key = item[0], re.sub(rf"(?<![\w.\"']){item}\b", item[0], key)
    elif len(names) > 1:  # a lambda cannot unpack
        item = "item"
        for place, name in enumerate(names):
            key = re.sub(rf"(?<![\w.\"']){name}\b", f"item[{place}]", key)
    key = f"key=lambda {item}: {key}"
    if isinstance(tree, ast.For):
        return ["sorted", outline.source_of(_uncopied(value)), key]
    if isinstance(value, ast.Subscript) and ast.unparse(value.slice) == "0":
        return ["min", outline.source_of(value.value), key]
    text = outline.source_of(value)
    called = ast.unparse(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""
    if called == "collidelist":
        return ["min", text.replace(called, "collidelistall"), "default=-1", key]
    if called == "spritecollideany":
        return ["min", text.replace(called, "spritecollide")[:-1] + ", False)", "default=None", key]
    raise CannotSpell(f"line {tree.lineno} picks its brick in a way that is not known")


def _uncopied(items: ast.expr) -> ast.expr:
    """Give `bricks` for `bricks[:]` or `list(bricks)`, since `sorted` makes a copy."""
    match items:
        case ast.Subscript(value=whole, slice=ast.Slice(lower=None, upper=None, step=None)):
            return whole
        case ast.Call(func=ast.Name(id="list"), args=[whole]):
            return whole
        case ast.Call(func=ast.Attribute(value=whole, attr="copy"), args=[]):
            return whole
    return items


def _divide(
    outline: Outline, speller: Speller, tree: ast.stmt, value: ast.expr, parts: Expr
) -> Iterator[Splice]:
    steps = [value] if isinstance(tree, ast.AugAssign) else _steps_in(value)
    if not steps:
        raise CannotSpell(f"line {tree.lineno} moves the ball in a way that is not known")
    for step in steps:
        yield *outline.span(step), speller.expression(op("/", outline.clause(step), parts))


def _steps_in(value: ast.expr) -> list[ast.expr]:
    """Find `dx` in `x + dx`, `ball.setx(ball.xcor() + dx)` or `canvas.move(ball, dx, dy)`."""
    match value:
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=step):
            return [step]
        case ast.Call(func=ast.Attribute(attr="move" | "move_ip" | "forward" | "fd"), args=args):
            return args[-2:]
        case ast.Call(args=parts) | ast.Tuple(elts=parts):
            return [step for part in parts for step in _steps_in(part)]
    return []
