"""The geometry of the cures: whether the ball touches a thing, and which face it struck."""

from collections.abc import Iterator, Sequence

from carom_games.patches import Assign, Code, Expr, Local, Name, Op, op
from carom_games.repair.places import Span, holder_of
from carom_games.repair.sums import Sum, compare, length_of
from carom_games.repair.terms import Terms


def _gap(a: Sum, b: Sum) -> Expr:
    return op("abs", (a - b).expr)


def overlap(*pairs: tuple[Span, Span]) -> Expr:
    """Write the shortest test that a ball overlaps a thing, in one form for all of these axes."""
    forms = (op("and", *parts) for parts in zip(*(_forms(*pair) for pair in pairs), strict=True))
    return min(forms, key=length_of)


def _forms(ball: Span, thing: Span) -> Iterator[Expr]:
    """Yield it by the edges, by one point of the ball, and by the centres."""
    by_edges = op("and", compare(ball.high, ">", thing.low), compare(ball.low, "<", thing.high))
    yield by_edges
    has_edges = all(len(edge.terms) == 1 and not edge.constant for edge in (thing.low, thing.high))
    has_edges &= ball.low.terms[0][0] != ball.high.terms[0][0]
    anchor = min((ball.centre, ball.low, ball.high), key=lambda place: length_of(place.expr))
    low, high = thing.low - ball.high + anchor, thing.high - ball.low + anchor
    yield by_edges if has_edges else op("<", low.expr, anchor.expr, high.expr)
    is_plain = len((apart := ball.centre - thing.centre).terms) == 2 and not (
        apart.constant or has_edges
    )
    yield (
        op("<", _gap(ball.centre, thing.centre), (ball.half + thing.half).expr)
        if is_plain
        else by_edges
    )


def or_equal(test: Expr) -> Expr:
    if not isinstance(test, Op):
        return test
    return Op(test.name + "=" * (test.name in "<>"), tuple(map(or_equal, test.args)))


def box_test(terms: Terms, axes: Sequence[int]) -> Expr:
    """Write the test that the ball's box overlaps the thing, on these axes."""
    owners = [_box_of(terms, spans) for spans in (terms.ball, terms.thing)]
    if len(axes) == 2 and owners[0] and owners[1]:
        return op("overlaps", Name(owners[0]), Name(owners[1]))
    return overlap(*((terms.ball[axis], terms.thing[axis]) for axis in axes))


def _box_of(terms: Terms, spans: tuple[Span, Span]) -> str:
    edges = [edge for span in spans for edge in (span.low, span.high)]
    names = [edge.expr for edge in edges]
    holders = {holder_of(name.text) if isinstance(name, Name) else "" for name in names}
    return holders.pop() if len(holders) == 1 and holders <= terms.boxes else ""


def circle_test(terms: Terms) -> Expr:
    """Write the test that the thing's nearest point is within the ball's radius."""
    gaps = []
    for ball, thing in zip(terms.ball, terms.thing, strict=True):
        sides = (thing.low - ball.centre).expr, 0.0, (ball.centre - thing.high).expr
        outside = (Sum.of(_gap(ball.centre, thing.centre)) - thing.half).expr
        gap = min(op("max", *sides), op("max", outside, 0.0), key=length_of)
        gaps.append(op("**", gap, 2.0))
    return op("<", op("+", *gaps), op("**", terms.ball[0].half.expr, 2.0))


def swept_test(terms: Terms, axis: int, way: int) -> Expr:
    """Write the test that the ball has reached a paddle, and was not past it a step ago."""
    ball, thing = terms.ball[axis], terms.thing[axis]
    beyond, short = (">", "<")[::way]
    has_reached = compare(ball.edge(way), beyond, thing.edge(-way))
    return op(
        "and", has_reached, compare(ball.edge(-way) - terms.step(axis), short, thing.edge(way))
    )


def was_level(terms: Terms, axis: int) -> Expr:
    """Write the test that the ball struck a face across this axis, from where it was a step ago."""
    other = 1 - axis
    return overlap((terms.ball[other].moved(terms.step(other) * -1), terms.thing[other]))


def entered_last(terms: Terms, axis: int) -> tuple[list[Code], Expr]:
    """Write the same test from the depths. Depth over speed is the time since it crossed a face."""
    code: list[Code] = []
    depths, speeds = (Local("depth x"), Local("depth y")), []
    for n, heading in enumerate(terms.direction()):
        ball, thing, goes = terms.ball[n], terms.thing[n], terms.goes(n, 1)
        speed = heading * (-1 if heading.terms[0][1] < 0 else 1)
        speeds.append(op("abs", speed.expr))
        if terms.angle:
            part = Local(f"along {'xy'[n]}")
            code.append(Assign(part, heading.expr))
            goes, speeds[n] = op(">", part, 0.0), op("abs", part)
        ways = (ball.high - thing.low).expr, (thing.high - ball.low).expr
        code.append(Assign(depths[n], op("if", goes, *ways)))
    sides = [op("*", depths[n], speeds[1 - n]) for n in (axis, 1 - axis)]
    return code, op("<", *sides)


def distance(ball: Sequence[Sum], thing: Sequence[Span]) -> Expr:
    """Write a measure of how far a point is from a thing, to sort things by."""
    return op("+", *(_gap(span.centre, at) for span, at in zip(thing, ball, strict=True)))
