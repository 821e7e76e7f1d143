"""Name each body as the game's author would."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from carom_games.capture import Capture
from carom_games.layout import Body
from carom_games.parts.words import suggests, words

_PART = re.compile(
    r"(?:\.|\[')_?(?:id|item|shape|rect|bounds|hitbox|sprite|body|turtle|pos|position)(?:'\])?$"
)
_OWNERS = ("self", "game", "app", "state")


def well_named(
    body: Body, same_role: Sequence[Body], every: Sequence[Body], capture: Capture
) -> Body:
    """With its attributes, its class or its row, if what holds it holds other things too."""
    table, name = capture.tables[body.table], body.name
    if table.key.startswith("hints:"):
        return replace(body, name=f"--{words(name)[0]}" + f"[{body.row}]" * (body.row is not None))
    columns = [part.terms[0][0] for part in body.box[:2] if part.terms]
    is_shared = any(other.table == body.table and other.box != body.box for other in every)
    is_named = any(suggests(role, *columns) for role in ("ball", "paddle"))
    if table.kind == "one" and name == table.name and (is_shared or is_named):
        name = ", ".join(name + column for column in columns)
        name = f"({name})" if len(columns) > 1 else name
    owner = _PART.sub("", name)
    if owner.rpartition(".")[2].lower() not in _OWNERS:
        name = owner
    scope, taken = table.key.partition(":")[0], {other.table for other in same_role}
    is_mixed = table.kind == "many" and any(
        (other.kind, other.name) == ("many", table.name)
        and other.key.startswith(scope + ":")
        and other.key not in taken
        for other in capture.tables.values()
    )
    if is_mixed:
        name += f" ({table.info.class_name})"
    return replace(body, name=name if body.row is None else f"{name}[{body.row}]")
