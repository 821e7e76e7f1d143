"""Reflect the ball about a slant's true normal: v − 2(v·n)n."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from carom.geometry import Vec, reflect
from carom_games.patches import (
    Assign,
    CannotSpell,
    Change,
    Code,
    Expr,
    If,
    Local,
    Name,
    Node,
    Replace,
    SetValue,
    op,
)
from carom_games.repair.contacts import inside_the_hit, turns_in
from carom_games.repair.cures.cure import Cure, Draft, Reason, run_of
from carom_games.repair.tracing import Hit, Ran
from carom_games.repair.vectors import Vector, Vectors

_MOST_NORMALS = 2
_SAME = 0.02
"""Of the speed."""
_LESSON = 10

_DOUBLED = Reason(
    "Take the speed into the slant away twice",
    "Once only stops the ball at the slant. Twice sends it back out.",
    "The part of the velocity along the normal was taken away once, so the ball slid along the "
    "slant. A bounce takes it away twice: v − 2(v·n)n.",
    _LESSON,
)
_REFLECTED = Reason(
    "Reflect about the slant's normal",
    "Reverse only the part of the velocity that lies along the normal.",
    "The ball did not leave the slant as a mirror would send it. Its velocity is now v − 2(v·n)n, "
    "where n is the slant's normal at length 1.",
    _LESSON,
)


def reflect_truly(hits: Sequence[Hit]) -> Iterator[Cure]:
    """Yield cures for `hits` that one piece of code turns wrongly, the shortest first."""
    normals = [Vec(*hit.shot.normal or (0, 0)) for hit in hits]
    turns = [turns_in(hit) for hit in hits]
    for hit, own in zip(hits, turns, strict=True):
        hit.inspect({ran.step.place: [] for turn in own for ran in turn.stack})
    nodes = list(dict.fromkeys(ran.node for own in turns for ran in own))
    if all(node.adds for node in nodes) and all(map(_is_half, turns, normals)):
        doubled = [SetValue(node, op("*", node.value, 2.0)) for node in nodes if node.value]
        yield _cure(doubled, _DOUBLED, nodes[0], 0)
    # A helper such as `ball.bounce()` may not know the slant. Its caller does.
    for depth in reversed(range(min(len(inside_the_hit(own[0])) for own in turns))):
        with suppress(CannotSpell):
            runs = [[inside_the_hit(ran)[depth : depth + 1] for ran in own] for own in turns]
            yield from _rewritten([[r for one in own for r in one] for own in runs], normals)


def _is_half(turns: Sequence[Ran], normal: Vec) -> bool:
    before, after = Vec(*turns[0].start.velocity), Vec(*turns[-1].step.velocity)
    return (after * 2 - before - reflect(before, normal)).length <= _SAME * before.length


def _rewritten(turns: Sequence[Sequence[Ran]], normals: Sequence[Vec]) -> Iterator[Cure]:
    nodes = {ran.node for own in turns for ran in own}
    first, last = min(nodes, key=lambda node: node.line), max(nodes, key=lambda node: node.line)
    if any(node.block is not first.block for node in nodes) or {*run_of(first, last)} != nodes:
        raise CannotSpell("other statements stand between those that turn the ball")
    vectors = Vectors([own[0] for own in turns])
    velocity = vectors.velocity()
    for normal in islice(vectors.normals(normals), _MOST_NORMALS):
        outward = {value.dot(n) > 0 for value, n in zip(normal.values, normals, strict=True)}
        guards = ["", *(["<" if outward.pop() else ">"] if len(outward) == 1 else [])]
        for guard in guards:
            code = _reflection(velocity, normal, guard)
            yield _cure([Replace(first, last, code)], _REFLECTED, first, 1 + bool(guard))


def _reflection(velocity: Vector, normal: Vector, guard: str) -> list[Code]:
    """Write the bounce. With a `guard`, v·n must compare so with 0."""
    code: list[Code] = []
    if len(normal.texts) < 2:
        x, y = Local("normal x"), Local("normal y")
        code += [Assign(x, normal.x), Assign(y, normal.y)]
        normal = normal._replace(x=x, y=y)
    along = Local("along normal")
    share: Expr = velocity.dot(normal)
    code.append(Assign(along, share if normal.is_unit else op("/", share, normal.dot(normal))))
    turn: list[Code] = [
        Assign(Name(text), op("*", 2.0, along, part), "-=")
        for text, part in zip(velocity.texts, (normal.x, normal.y), strict=True)
    ]
    return [*code, *([If(op(guard, along, 0.0), turn)] if guard else turn)]


def _cure(changes: Sequence[Change], reason: Reason, node: Node, rank: int) -> Cure:
    return Draft(list(changes), reasons=[(reason, node)]).finish()._replace(rank=rank)
