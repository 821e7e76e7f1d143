"""The expressions of `--ball`, `--blocks` and `--paddles`, for a browser game.

A recording keeps them, and a replay evaluates them. So they may only read the game's values.
"""

from carom.errors import CaromError
from carom_games.runtimes.browser.syntax.trees import children, field, parse, text_of, walk

_ONLY_READ = """program expression_statement identifier this number string string_fragment
member_expression subscript_expression property_identifier optional_chain array spread_element
parenthesized_expression sequence_expression binary_expression unary_expression"""
_ARITHMETIC = ("", "+", "-", "*", "/")


def check_hint(role: str, text: str) -> str:
    root = parse(text.encode(errors="replace"))
    if root.has_error or len(children(root)) != 1 or ";" in text:
        raise CaromError(f"--{role} {text!r}: this is not a JavaScript expression")
    for node in walk(root):
        if (
            node.type not in _ONLY_READ.split()
            or text_of(field(node, "operator")) not in _ARITHMETIC
        ):
            raise CaromError(
                f"--{role} {text!r}: `{text_of(node)}` is not allowed. An expression may read "
                "names, properties and items, make lists, and do arithmetic"
            )
    return text.strip()


def as_code(role: str, text: str) -> str:
    """Check it, and write `(x, y, radius)` as a list, which it is not to JavaScript."""
    code = bytearray(check_hint(role, text).encode())
    for node in walk(parse(bytes(code))):
        if node.type == "parenthesized_expression" and children(node)[0].type.startswith(
            "sequence"
        ):
            code[node.start_byte], code[node.end_byte - 1] = b"[]"
    is_bare_list = children(children(parse(bytes(code)))[0])[0].type == "sequence_expression"
    return f"[{code.decode()}]" if is_bare_list else code.decode()
