"""Every symbol that a reader meets is marked in the picture, or defined where it is used."""

import html
import re

import pytest

import carom
from carom.names import SOLVERS
from carom_visualizer.controller.rows.stages import stage_rows, where_line
from carom_visualizer.figure.formulas import formula_lines, symbols_in
from carom_visualizer.figure.glossary import SYMBOLS
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import SYMBOL, Notation
from carom_visualizer.figure.primitives import Fill
from carom_visualizer.lessons.card import card_of
from carom_visualizer.page.figure_regions import numbers_html
from carom_visualizer.presets import presets
from carom_visualizer.shots import compose_shot
from courses import STEPS, Learner, text_of
from figures import label_of, parts, texts
from hands import Hands

PLACES = {"m", "e0", "e1", "p", "p0", "p1", "q", "w", "u", "e", "dot1", "dot2"}
"""These mean nothing without the picture, so having met them before is not enough."""
LETTERS = {name for name in SYMBOLS if len(name) <= 2} - {"a", "x", "y"} | PLACES


def joined(spans):
    return "".join(span.text for span in spans)


def is_defined(symbol, text):
    name = re.escape(symbol)
    ways = rf"{name} (is|be|times) |{name} = [^\d(−]|(call it|gives|part|at|to) {name}\b"
    return bool(re.search(rf"(?<![\w'])({ways})", text))


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_symbol_of_a_solver_is_worked_out_or_defined_beside_its_formula(solver):
    met = set()
    for preset in presets().values():
        run = carom.simulate(preset.scene, solver, min(preset.scene.frames, 8))
        for moment in (Moment(run, frame) for frame in range(1, run.last_frame + 1)):
            for row in (one for s in stage_rows(moment, Notation(), ()) for one in s.checks):
                check, lines = moment.checks[row.key], [joined(line) for line in row.working]
                assert set(symbols_in(" ".join(formula_lines(check)), check)) <= SYMBOLS.keys()
                where = joined(where_line([row]))
                worked_out = {line.partition(" = ")[0] for line in lines}
                for symbol in symbols_in(" ".join(lines), check):
                    assert symbol in worked_out or f" {symbol} is " in f" {where}", (lines, where)
                    met.add(symbol)
    assert len(met) >= 4


@pytest.mark.parametrize(
    ("name", "solver", "wanted"),
    [
        ("face-hit", "clamp-dot", "m is a point on the face."),
        ("block-frame", "block-frame", "angle is the degrees by which the block is turned."),
        ("steered", "exact", "angle is the degrees off the normal"),
        ("face-hit", "compass", "c is one of the four directions."),
        ("face-hit", "distance", "c is the block's centre."),
    ],
)
def test_a_letter_with_two_senses_gets_that_of_its_test_and_only_once(name, solver, wanted):
    rows = stage_rows(compose_shot(name, solver).moments[0], Notation(), ())
    assert "".join(joined(row.where) for row in rows).count(wanted) == 1


def test_the_letters_of_a_users_solver_are_not_guessed_at():
    def step(ball, blocks, trace):
        ball.move()
        trace.test("heavy", "m > 1", True, m=2.0)

    moment = compose_shot("corner", step).moments[0]
    assert [row.where for row in stage_rows(moment, Notation(), ())] == [[]]


def test_a_page_defines_the_symbols_under_its_numbers():
    hands = Hands("corner")
    text = html.unescape(re.sub("<[^>]*>", "", numbers_html(hands.bench)))
    assert "dot1 = n·(m − e0)" in text
    assert all(f"{symbol} is " in text for symbol in ("n", "m", "e0", "e1"))


@pytest.mark.parametrize("solver", ["clamp-dot", "clamp-dot-first", "exact"])
@pytest.mark.parametrize("name", ["corner", "face-hit"])
def test_m_e0_and_e1_are_marked_where_the_solver_has_them(name, solver):
    picture = compose_shot(name, solver)
    check = next(c for c in picture.moments[0].checks.values() if c.passed and "e0" in c.values)
    places = {}
    for symbol in ("m", "e0", "e1"):
        assert label_of(picture.figure, symbol), symbol
        diamond = next(one for one in parts(picture.figure, symbol) if isinstance(one, Fill))
        places[symbol] = carom.Rect.around(*diamond.points).centre
    ways = [
        (places[end] - places["e0"], check.values[end] - check.values["e0"]) for end in ("m", "e1")
    ]
    zoom = ways[0][0].length / ways[0][1].length
    assert all(drawn == pytest.approx(true * zoom) for drawn, true in ways)


def test_a_point_that_the_author_has_marked_is_not_marked_twice():
    assert [text.text for text in texts(Learner("5.2").figure())].count("m") == 1


def test_each_symbol_of_the_course_is_marked_or_defined():
    known, lacking = set(), []
    for place in STEPS:
        learner = Learner(place)
        card = card_of(learner.course)
        text = f"{text_of(card.text)} {text_of(card.prompt)}"
        marked = set(SYMBOL.findall(" ".join(one.text for one in texts(learner.figure()))))
        used = LETTERS.intersection(SYMBOL.findall(text))
        here = marked | {symbol for symbol in used if is_defined(symbol, text)}
        lacking += [(place, symbol) for symbol in used - here - (known - PLACES)]
        known |= here
    assert known >= {"m", "e0", "e1"}
    assert lacking == []
