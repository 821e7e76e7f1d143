"""The expressions of `--ball`, `--blocks` and `--paddles`.

A recording keeps them, and a replay evaluates them. So they may only read the game's values.
"""

import ast

from carom.errors import CaromError
from carom_games.runtimes.python.agent.values.variables import HINT_FUNCTIONS

ROLES = ("ball", "blocks", "paddles")
_FUNCTIONS = (*HINT_FUNCTIONS, "Rect")
_METHODS = (
    *("values", "keys", "items", "sprites", "xcor", "ycor", "pos", "position"),
    *("get_width", "get_height", "get_size", "get_rect"),
)
_FORBIDDEN = (ast.Lambda, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom, ast.GeneratorExp)
_INTERNAL = ("__", "gi_", "f_", "cr_", "ag_", "tb_", "co_")


def check_hint(role: str, text: str) -> str:
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError):
        raise CaromError(f"--{role} {text!r}: this is not a Python expression") from None
    for node in ast.walk(tree):
        if not _only_reads(node):
            raise CaromError(
                f"--{role} {text!r}: `{ast.unparse(node)}` is not allowed. An expression may read "
                f"names, attributes and items, do arithmetic, and call {', '.join(_FUNCTIONS)}"
            )
    return text.strip()


def _only_reads(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        called = node.func
        is_known = isinstance(called, ast.Name) and called.id in _FUNCTIONS
        is_known |= isinstance(called, ast.Attribute) and called.attr in _METHODS and not node.args
        return is_known and not node.keywords
    if isinstance(node, ast.Name):
        is_rebound = node.id in _FUNCTIONS and isinstance(node.ctx, ast.Store)
        return not (node.id.startswith("__") or is_rebound)
    if isinstance(node, ast.Attribute):
        return not node.attr.startswith(_INTERNAL) and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    return not isinstance(node, _FORBIDDEN)
