"""Find the step in a statement that moves the ball."""

from carom_games.runtimes.browser.editing.clauses import (
    acts_of,
    method_of,
    operator_of,
    unbracketed,
)
from carom_games.runtimes.browser.syntax.references import spell
from carom_games.runtimes.browser.syntax.trees import Tree, children, field

_MOVES = ("move", "moveBy", "translate")


def steps_in(statement: Tree) -> list[Tree]:
    """Find `dx` in `x += dx`, `x = x + dx`, `ball.setX(ball.x + dx)` or `ball.move(dx, dy)`."""
    found = [_steps_of(act, None) for act in acts_of(statement)]
    return [step for steps in found for step in steps] if all(found) else []


def _steps_of(tree: Tree, place: str | None) -> list[Tree]:
    tree = unbracketed(tree)
    parts, operator = children(tree), operator_of(tree)
    if operator in ("+=", "-="):
        return parts[1:]
    if tree.type in ("assignment_expression", "variable_declarator", "pair"):
        return _steps_of(parts[-1], spell(parts[0]))
    if tree.type == "binary_expression" and operator in ("+", "-"):
        left, right = unbracketed(parts[0]), parts[1]
        if right.type.endswith("string"):  # as in `x + dx + "px"`
            return _steps_of(left, place)
        if operator == "+" and spell(right) == place:
            return [left]
        return [*(_steps_of(left, place) if operator_of(left) in ("+", "-") else ()), right]
    if tree.type in ("call_expression", "new_expression"):
        parts = children(field(tree, "arguments"))
        if method_of(tree)[1] in _MOVES and len(parts) == 2:
            return parts
        if method_of(tree)[1] in ("min", "max", "clamp", "constrain"):  # its limits are no steps
            parts = [part for part in parts if place and place in (spell(part) or "")]
    elif tree.type not in ("array", "object"):
        return []
    return [step for part in parts for step in _steps_of(part, place)]
