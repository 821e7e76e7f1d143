"""Values, conditions and Markdown in a lesson's text."""

import pytest

from carom import CaromError, Vec
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.facts import Fact
from carom_visualizer.lessons.live_text import LiveText
from carom_visualizer.lessons.prose import Words
from courses import text_of

VALUES = {"x": 10.0, "r": 8.0, "v": Vec(3, -4), "v'": Vec(3, 4), "ratio": None, "top.d": 2.0}
VALUES |= {
    "brick-1.d": 7.0,
    "left-post.d": 3.0,
    "x-1.d": 5.0,
    "fault": "wrong-side",
    "face": "top",
    "clamp-dot.face": "left",
}
FACTS = {name: Fact(value, "ball") for name, value in VALUES.items()}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x - 2 * r", -6),
        ("x-top.d", 8),
        ("brick-1.d + 1", 8),
        ("left-post.d + 1", 4),
        ("x-1.d", 5),
        ("-(x + 2) / 4 ^ 2", -0.75),
        ("length(v) + dot(v, v')", -2),
        ("max(abs(v.y), sqrt(9))", 4),
        ("v + v'", (6, 0)),
        ("ratio + 1", None),
        ("x / 0", None),
        ("sqrt(-1)", None),
        ("9 ^ 9 ^ 9 ^ 9", None),
    ],
)
def test_arithmetic(text, value):
    assert Expression(text).fact(FACTS).value == value


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("x > r + 1", True),
        ("0 < top.d < 1", False),
        ("x ~ 10.4", True),
        ("x == 10.4", False),
        ("fault == wrong-side and not x < r", True),
        ("fault == none or face != clamp-dot.face", True),
        ("ratio < 1 or ratio >= 1", False),
        ("known(ratio)", False),
        ("face == 'top'", True),
    ],
)
def test_conditions(text, holds):
    assert Expression(text, is_condition=True).holds(FACTS) is holds


@pytest.mark.parametrize(
    "text", ["open('a', 'w')", "x.__class__", "[x for x in v]", "(lambda: 1)()", "x if r else 1"]
)
def test_python_is_refused(text):
    with pytest.raises(CaromError):
        Expression(text)


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("{if x < r}in{elif x < 2 * r}near{else}far{end}, at {x - r}", "near, at 2"),
        ("{if x > 0}a {if ratio > 0}b{else}c{end}{end}", "a c"),
        ("a\n{if x < 0}b{end}\nc", "a c"),
        ("vx*nx + vy*ny costs $5 and $6", "vx*nx + vy*ny costs $5 and $6"),
        (r"\{x} and `{r}`", "{x} and 8"),
        ("```\nd = {x: 1}\n```", "d = {x: 1}"),
        ("<b>a &amp; b</b>", "<b>a &amp; b</b>"),
        ("    An indented\n    paragraph.", "An indented paragraph."),
    ],
)
def test_what_a_text_reads_as(text, reads):
    assert text_of(LiveText(text).prose(FACTS)) == reads


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("$\theta \times \nu$", r"\theta \times \nu"),
        ("$\frac{a}{b}$", r"\frac{a}{b}"),
        ("$$\nx^2\n$$", "x^2"),
    ],
)
def test_tex_in_double_quotes_or_in_double_dollars(text, tex):
    assert LiveText(text).prose({})[0].words == (Words(tex, kind="maths"),)


def test_markdown():
    text = "*a* [b](https://example.org) $\\frac{1}{x}$ {x} [c](javascript:d)\n\n3. e\n   - f"
    first, item, inner = LiveText(text).prose(FACTS)
    assert [words for words in first.words if words.text.strip()] == [
        Words("a", italic=True),
        Words("b", link="https://example.org"),
        Words(r"\frac{1}{x}", kind="maths"),
        Words("10", "ball", True),
        Words(" [c](javascript:d)"),
    ]
    assert [(one.depth, one.marker) for one in (item, inner)] == [(1, "3."), (2, "•")]
