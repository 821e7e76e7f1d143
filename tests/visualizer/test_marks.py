"""What an author can do to a figure, from a scene file, the command line and Python."""

import dataclasses
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import carom
from carom import CaromError, Drawing, MarkStyle, Markup, Scene, Vec
from carom.scene import Note
from carom_visualizer import shot
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.maths import typeset
from carom_visualizer.figure.primitives import Maths, Stroke
from carom_visualizer.presets import find_preset
from carom_visualizer.shots import compose_shot
from carom_visualizer.sources import open_source
from figures import assert_well_laid_out, label_of, parts, said, texts, words
from helpers import write_recording

CORNER, STEERED = find_preset("corner").scene, find_preset("steered").scene
FULL = Markup(
    marks=(MarkStyle("v", text="in: {}", color="red", pin=Vec(40, -60)), MarkStyle("n", 1, True)),
    drawings=(
        Drawing("r", "dimension", ("ball", "ball.left"), "r = {}", 12),
        Drawing("P", "point", (Vec(70, 110),), "$P_0$", frame=1, stage=2, pane=0),
    ),
    symbols=(("dot1", "$d_1$"),),
    labels="both",
    titles=("One", "Two"),
    columns=2,
    speed=4,
    pause=0.5,
    pause_at=(1, 3),
    stages=True,
)


def marked(start=CORNER, **markup):
    return start.replace(markup=Markup(**markup))


def groups(svg):
    return [g for g in ElementTree.fromstring(svg).iter() if g.get("data-mark")]


def test_the_svg_names_each_mark_and_gives_it_a_class_for_its_role():
    found = {(g.get("data-mark"), g.get("class")) for g in groups(shot("corner").svg())}
    assert {
        ("dot1", "carom-dot"),
        ("dot1", "carom-dot carom-label"),
        ("block-brick", "carom-block"),
        ("legend", "carom-inset"),
    } <= found


@pytest.mark.parametrize("name", ["corner", "seam", "joggle", "level", "pinched"])
def test_each_mark_can_be_hidden_and_the_others_keep_their_names(name):
    names = {g.get("data-mark") for g in groups(shot(name, caption="Words", table=True).svg())}
    for one in names:
        left = groups(shot(name, caption="Words", table=True, hide=[one]).svg())
        assert {g.get("data-mark") for g in left} | {"legend"} == names - {one} | {"legend"}
        assert one not in {g.get("data-mark") for g in left}


def test_a_pictures_overlay_can_draw_and_label():
    def overlay(sketch):
        sketch.dot(at := sketch.at((70, 110)), "fail")
        with sketch.mark("mine", "drawing"):
            sketch.tag("Here", at, "fail", rank=1)

    picture = Picture(carom.simulate(CORNER), Options(), overlay=overlay)
    assert said(picture.figure, "mine") == "Here"


def test_hiding_from_the_command_line(cli):
    assert (
        cli("shot", "corner", "-o", "a.svg", "--hide", "sweep, v:label", "--hide", "went")[0] == 0
    )
    text = Path("a.svg").read_text("utf-8")
    assert 'data-mark="v"' in text
    assert not any(gone in text for gone in ('"sweep"', "Swept path", "v = "))
    for file in ("b.svg", "b.gif"):
        status, _, error = cli("shot", "corner", "-o", file, "--hide", "swep")
        assert (status, "did you mean sweep" in error, Path(file).exists()) == (2, True, False)


def test_a_symbol_is_renamed_in_labels_and_in_the_table(cli):
    cli("shot", "corner", "-o", "a.png", "--rename", "n=SN,v=vel", "--rename", "dot1=a")
    shown = words(compose_shot("a.png", table=True))
    assert all(
        part in shown for part in ("SN", "vel = (44", "vel' = (44", "a = −31", "face a dot2")
    )
    assert "unknown symbol 'zz'" in cli("shot", "corner", "-o", "b.png", "--rename", "zz=Q")[2]
    assert "must look like n=SN" in cli("shot", "corner", "-o", "b.png", "--rename", "SN")[2]


@pytest.mark.parametrize(
    ("mode", "v", "n"),
    [
        ("auto", "v = (44, 36)", "n"),
        ("symbols", "v", "n"),
        ("numbers", "(44, 36)", "(0, −1)"),
        ("both", "v = (44, 36)", "n = (0, −1)"),
    ],
)
def test_labels_show_symbols_numbers_or_both(mode, v, n):
    figure = compose_shot("corner", labels=mode).figure
    assert (said(figure, "v"), said(figure, "n")) == (v, n)


def test_a_pin_a_text_and_a_colour_hold_at_any_size():
    for width in (750, 1500):
        figure = compose_shot(CORNER.replace(markup=FULL), size=(width, width * 0.6)).figure
        label = label_of(figure, "v")
        assert label.rect.centre - label.anchor == pytest.approx(Vec(40, -60) * width / 750)
        assert said(figure, "v") == "in: (44, 36)"
        assert {
            item.role
            for item in parts(figure, "v") + parts(figure, "v", True)
            if hasattr(item, "role")
        } == {"fail"}


@pytest.mark.parametrize("name", ["a.toml", "a.json", "a.png", "a.svg"])
def test_markup_is_saved_with_a_scene_and_carried_in_a_picture(name):
    start = CORNER.replace(markup=FULL, notes=(Note("Here", Vec(60, 120), None, 1, 2, 0),))
    shot(start, name) if name.endswith("g") else carom.save(start, name)
    opened = open_source(name).scene
    stored = dataclasses.replace(FULL, theme="light") if name.endswith("g") else FULL
    assert (opened.markup, opened.notes) == (stored, start.notes)


def test_options_go_into_the_picture_and_leave_the_run_as_it_was():
    run = carom.simulate(CORNER)
    made = shot(run, "a.png", hide="sweep", symbols={"n": "$\\hat n$"}, titles=["A hit"])
    assert shot("a.png").png() == made.png()
    assert run.scene.markup == Markup()


def test_a_later_start_keeps_each_note_with_its_step():
    notes = (Note("a", Vec(0, 0), frame=5), Note("b", Vec(0, 0), frame=1), Note("c", Vec(0, 0)))
    later = carom.simulate(CORNER.replace(notes=notes, markup=FULL)).scene_at(2)
    assert ([note.frame for note in later.notes], later.markup.pause_at) == ([3, 0, None], (1,))


def test_a_log_may_use_these_words_for_something_else():
    path = Path(write_recording("run.jsonl", carom.simulate(CORNER)))
    path.write_text(path.read_text().replace("{", '{"marks": 3, "animation": "spin", ', 1))
    assert carom.load_recording(path).scene.markup == Markup()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"marks": [{"name": "v", "color": "mauve"}]}, r"marks\[0\].color"),
        ({"marks": [{"name": "a b"}]}, r"marks\[0\].name"),
        ({"marks": [{"name": "v"}, {"name": "v"}]}, "already"),
        ({"drawings": [{"kind": "arc", "points": []}]}, r"drawings\[0\].kind"),
        ({"drawings": [{"kind": "angle", "points": ["ball"]}]}, "takes 3, not 1"),
        ({"drawings": [{"kind": "point", "points": ["contcat"]}]}, "did you mean contact"),
        ({"figure": {"columns": 0}}, "figure.columns"),
        ({"animation": {"speed": 0}}, "animation.speed"),
    ],
)
def test_bad_markup_is_named(more, message):
    with pytest.raises(CaromError, match=message):
        Scene.from_dict(CORNER.to_dict() | more)


def test_drawings_measure_the_live_geometry():
    drawings = (
        Drawing("in", "angle", ("in", "bounce", "normal"), "{}"),
        Drawing("r", "dimension", ("ball", "ball.left"), "r = {}"),
        Drawing("x", "dimension", ("brick.bottom-left", "brick.bottom-right"), "{x1} to {x2}", 9),
        Drawing("hit", "point", ("contact",), "{}"),
    )
    start = marked(find_preset("face-hit").scene, drawings=drawings).replace(solver="exact")
    for ball, expected in [
        (carom.Ball(110, 70, 30, 30, 20, 20), ["45°", "r = 10", "(130, 100)"]),
        (carom.Ball(140, 70, 0, 30, 14, 14), ["0°", "r = 7", "(140, 100)"]),
    ]:
        figure = compose_shot(start.replace(balls=(ball.replace(shape="round"),)), frame=1).figure
        assert [said(figure, name) for name in ("in", "r", "hit")] == expected
        block = start.blocks[0]
        assert said(figure, "x") == f"{block.left:g} to {block.right:g}"
        assert_well_laid_out(figure)


def test_with_y_up_the_top_of_a_block_is_the_top_as_it_is_drawn():
    edge = Drawing("edge", "line", ("brick.top", "brick.bottom"))
    for way in ("up", "down"):
        figure = compose_shot(marked(drawings=(edge,)).replace(y_axis=way)).figure
        top, bottom = next(
            item for item in parts(figure, "edge") if isinstance(item, Stroke)
        ).points
        assert top.y < bottom.y


def test_what_is_left_out_of_a_picture_is_said(cli):
    lost = Drawing("lost", "point", ("no-such-block.top",), "P")
    carom.save(marked(drawings=(lost,)).replace(notes=(Note("Far away", Vec(900, 900)),)), "a.toml")
    status, _, error = cli("shot", "a.toml", "-o", "a.png", "--caption", "$x^$")
    assert status == 0
    assert all(part in error for part in ("'Far away' lies outside", "lost is not drawn", "$x^$"))
    with pytest.warns(UserWarning, match="lies outside|not drawn"):
        shot("a.toml", "a.svg")


def test_a_drawing_that_is_in_one_pane_is_not_said_to_be_left_out():
    start = marked(drawings=(Drawing("hit", "point", ("contact",)),))
    assert shot(start, strip="stages").left_out() == []


def test_a_new_text_keeps_each_lines_colour_and_its_live_number():
    joggle = find_preset("joggle").scene
    assert (
        label_of(compose_shot(joggle).figure, "fault").template == "stuck // vy reverses {} times"
    )
    figure = compose_shot(
        marked(joggle, marks=(MarkStyle("fault", text="Joggle // {} flips"),))
    ).figure
    lines = [item for item in parts(figure, "fault", True) if hasattr(item, "text")]
    assert [(one.text, one.role) for one in lines] == [("Joggle", "fail"), ("8 flips", "text")]


@pytest.mark.parametrize("solver", ["exact", "clamp-dot"])
def test_the_angle_out_ends_on_the_arrow_that_is_drawn(solver):
    start = marked(drawings=(Drawing("out", "line", ("leaves", "out")),)).replace(solver=solver)
    figure = compose_shot(start).figure
    arm, arrow = (parts(figure, name)[0].points for name in ("out", "v-after"))
    assert arm[0] == pytest.approx(arrow[0])
    assert (arm[1] - arm[0]).unit() == pytest.approx((arrow[1] - arrow[0]).unit())


def test_a_note_whose_arrow_is_in_view_is_moved_in():
    picture = compose_shot(CORNER.replace(notes=(Note("Far away", Vec(900, 900), Vec(100, 100)),)))
    assert ("Far away" in words(picture), picture.left_out()) == (True, [])


@pytest.mark.parametrize(
    ("scope", "options", "times"),
    [
        ({}, {"strip": "frames", "frames": (1, 3)}, 3),
        ({"frame": 2}, {"strip": "frames", "frames": (1, 3)}, 1),
        ({"frame": 2}, {}, 0),
        ({"stage": 1}, {"strip": "stages"}, 1),
        ({"stage": 1}, {}, 0),
        ({"pane": 1}, {"compare": ["exact", "segment"]}, 1),
    ],
)
def test_a_note_can_belong_to_one_frame_stage_or_pane(scope, options, times):
    picture = compose_shot(CORNER.replace(notes=(Note("Mine", Vec(70, 110), **scope),)), **options)
    assert (words(picture).count("Mine"), picture.left_out()) == (times, [])


@pytest.mark.parametrize("size", [None, (1200, 675)])
def test_three_panes_stand_in_a_row_under_their_titles(size):
    titles = ["Ours", "", "Theirs"]
    figure = compose_shot("corner", compare=["exact", "segment"], titles=titles, size=size).figure
    shown = [text for text in texts(figure) if text.text in ("Ours", "exact", "Theirs")]
    assert [text.text for text in shown] == ["Ours", "exact", "Theirs"]
    assert len({text.y for text in shown}) == 1
    assert_well_laid_out(figure, smallest=9.0)


@pytest.mark.parametrize("tex", [r"\hat n", r"\vec v_0", r"\theta_{in}", r"\frac{a \cdot b}{2}"])
def test_maths_is_the_same_outlines_in_svg_and_png(tex):
    picture = compose_shot("corner", symbols={"n": f"${tex}$"})
    (maths,) = [item for item in picture.figure.items if isinstance(item, Maths)]
    assert typeset(tex).path in picture.svg()
    assert "$" not in words(picture)
    x, y, width, height = map(round, label_of(picture.figure, "n").rect)
    image = np.asarray(Image.open(io.BytesIO(picture.png())).convert("RGB")).astype(int)
    colour = picture.figure.theme.rgb(maths.role)
    assert (np.abs(image[y : y + height, x : x + width] - colour).sum(axis=2) < 60).sum() > 12


@pytest.mark.parametrize(
    "text",
    [
        "$5 or $6",
        "$",
        r"$\text{</path><script>}$",
        r"$\newcommand{\a}{\a\a}\a$",
        "$x^$",
        r"$\foo x$",
    ],
)
def test_what_is_not_maths_stays_text(text):
    root = ElementTree.fromstring(shot("corner", titles=[text]).svg())
    assert not [element for element in root.iter() if element.tag.endswith("script")]
    drawn = [e.text or e.get("aria-label") for e in root.iter() if e.tag.endswith(("text", "path"))]
    assert text.strip("$") in " ".join(drawn)
