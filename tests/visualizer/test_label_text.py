"""Leaders keep off all text, and backticks set code."""

import random

import pytest

import carom
from carom import CaromError, MarkStyle, Markup, Note, Vec
from carom.geometry import rect_hits_rect
from carom_visualizer.figure.text import Span, with_maths, without_maths
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.shots import compose_shot
from figures import assert_no_leader_crosses_text, ink_of, label_of, leaders, parts, texts

FACE_HIT = find_preset("face-hit").scene
WORDS = ("Here", "The `normal` points out of the face that is struck", "Too far // by $d$")


def marked_up(name, rng):
    """With notes anywhere, and with labels that are renamed or pinned."""
    plain = compose_shot(name)
    x, y, width, height = plain.area

    def place():
        return Vec(x + rng.random() * width, y + rng.random() * height)

    def style(mark):
        pin = Vec(rng.uniform(-200, 200), rng.uniform(-120, 120)) if rng.random() < 0.3 else None
        return MarkStyle(mark, text=rng.choice([None, "SN = {}", "`a_long_name` = {}"]), pin=pin)

    notes = [Note(rng.choice(WORDS), place(), rng.choice([None, place()])) for _ in range(3)]
    styles = tuple(style(label.mark) for label in plain.figure.mark_labels)
    return plain.run.scene.replace(notes=notes[: rng.randint(1, 3)], markup=Markup(styles))


@pytest.mark.parametrize("name", presets())
def test_no_leader_crosses_text(name):
    drawn = 0
    for seed in range(6):
        rng = random.Random(f"{name} {seed}")
        size = rng.choice([(1200, 675), (700, 700), (500, 300)])
        more = {"titles": ["A title"], "table": True, "caption": "A caption"} if seed % 2 else {}
        figure = compose_shot(marked_up(name, rng), size=size, **more).figure
        assert_no_leader_crosses_text(figure)
        drawn += len(list(leaders(figure)))
    assert drawn


def test_a_label_whose_anchor_is_under_a_note_points_at_what_is_seen_of_its_mark():
    plain = compose_shot(FACE_HIT).figure
    at = plain.panes[0].to_scene(label_of(plain, "v-after").anchor)
    figure = compose_shot(FACE_HIT.replace(notes=[Note("Hides it", at)]), crop="view").figure
    (note,) = (rect for key, rect, _ in figure.spots if key == ("note", 0))
    assert not note.grown(10).contains(label_of(figure, "v-after").anchor)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a `b c` d", ["a ", ("b c",), " d"]),
        ("a ` b", ["a ` b"]),
        ("`a` and ` b", [("a",), " and ` b"]),
        ("``", ["``"]),
        (r"\`a\`", ["`a`"]),
        ("`$a$`", [("$a$",)]),
        (without_maths("`a` $b$"), ["`a` $b$"]),
    ],
)
def test_only_a_pair_of_backticks_sets_code(typed, expected):
    spans = with_maths([Span(typed)])
    assert [(span.text,) if span.is_code else span.text for span in spans] == expected


def test_code_is_set_in_labels_notes_titles_and_captions():
    scene = FACE_HIT.replace(
        notes=[Note("Call `hit(<b>)` here", Vec(150, 70))],
        markup=Markup((MarkStyle("n", text="`w // 2` = {}"),)),
    )
    picture = compose_shot(scene, titles=["In `step`"], caption="`vy = -vy`, again")
    figure = picture.figure
    code = sorted(text.text for text in texts(figure) if text.mono)
    assert code == ["hit(<b>)", "step", "vy = -vy", "w // 2"]
    assert not any("`" in text.text for text in texts(figure))
    _, before, call, after = parts(figure, "note-1")
    assert ink_of(before).right < call.x < ink_of(call).right < after.x
    assert picture.svg().count("monospace") == 4
    assert "hit(&lt;b&gt;)" in picture.svg()


def test_long_code_wraps_and_stays_code():
    figure = compose_shot(FACE_HIT.replace(notes=[Note(f"`{'x' * 70} y`", Vec(150, 70))])).figure
    box, *lines = parts(figure, "note-1")
    assert len(lines) > 1
    assert all(line.mono and ink_of(line).right < box.x + box.width for line in lines)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"figure": {"theme": "sepia"}}, "figure.theme"),
        ({"figure": {"decimals": 40}}, "figure.decimals"),
        ({"view": {"arrangement": {"pane": [0, 10]}}}, "view.arrangement.pane"),
        ({"view": {"arrangement": {"pane": [9, 9], "columns": 0}}}, "view.arrangement.columns"),
        ({"view": {"arrangement": {"pane": [9, 9], "labels": [{"n": [1]}]}}}, "arrangement.labels"),
    ],
)
def test_a_bad_stored_choice_is_named(table, cause):
    with pytest.raises(CaromError, match=cause):
        carom.Scene.from_dict(FACE_HIT.to_dict() | table)


def test_a_pictures_scene_can_be_saved_as_toml():
    scene = compose_shot("face-hit", caption='A "hit"', table=True).scene
    carom.save(scene, "a.toml")
    assert scene.view.arrangement.labels[0]
    assert carom.load("a.toml") == scene


def test_a_label_that_is_pinned_on_a_note_stands_beside_it():
    plain = compose_shot(FACE_HIT).figure
    label, at = label_of(plain, "v-after"), Vec(150, 120)
    pin = (plain.panes[0].to_screen(at) - label.anchor) / plain.pane_scale
    markup = Markup((MarkStyle("v-after", pin=pin),))
    picture = compose_shot(FACE_HIT.replace(notes=[Note("Here", at)], markup=markup))
    (note,) = (rect for key, rect, _ in picture.figure.spots if key == ("note", 0))
    rect = label_of(picture.figure, "v-after").rect
    assert not rect_hits_rect(rect, note)
    assert rect_hits_rect(rect, note.grown(3))
