import dataclasses
import io
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import carom
from carom import CaromError, Rect, Vec
from carom.scene import Note
from carom.solvers import BUILT_IN
from carom_visualizer import shot
from carom_visualizer.figure.fonts import has_glyph
from carom_visualizer.figure.formulas import worked
from carom_visualizer.figure.look import LAYERS
from carom_visualizer.figure.notation import Notation
from carom_visualizer.figure.solid_map import MAP_LAYERS
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.shots import compose_shot
from carom_visualizer.sources import open_source
from figures import assert_well_laid_out, texts, words
from helpers import BRICK, scene, write_recording

SVG = "{http://www.w3.org/2000/svg}"


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("name", presets())
def test_no_label_covers_another_or_the_contact_or_is_cut_off_or_too_small(name, theme):
    assert_well_laid_out(compose_shot(name, theme=theme).figure)
    assert_well_laid_out(
        compose_shot(
            name,
            theme=theme,
            size=(700, 480),
            table=True,
            caption=find_preset(name).scene.description,
        ).figure
    )


@pytest.mark.parametrize(
    "options",
    [
        {"strip": "stages"},
        {"strip": "frames"},
        {"compare": ["exact", "segment"]},
        {"compare": ["exact"], "overlay": True},
    ],
)
@pytest.mark.parametrize("name", ["corner", "seam", "joggle"])
def test_filmstrips_and_comparisons_are_laid_out_as_well(name, options):
    assert_well_laid_out(compose_shot(name, **options).figure, smallest=9.0)


@pytest.mark.parametrize("solver", BUILT_IN)
def test_the_font_has_every_glyph_of_every_solvers_trace(solver):
    assert not has_glyph("→")
    for preset in presets().values():
        for trace in (
            carom.simulate(preset.scene, solver, 24).traces(preset.scene.view.frame).values()
        ):
            rows = [
                line
                for stage in trace.stages
                for check in stage.checks
                for row in worked(check, Notation())
                for line in row
            ]
            said = "".join(
                [
                    *(span.text for line in rows for span in line),
                    *(s.name + s.note for s in trace.stages),
                ]
            )
            assert all(map(has_glyph, said)), said


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_colour_of_text_stands_out_from_the_ground(theme):
    def light(role):
        channels = np.array(theme.rgb(role)) / 255
        return (
            np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
            @ (0.2126, 0.7152, 0.0722)
            + 0.05
        )

    for role in (
        "text",
        "muted",
        "ball",
        "after",
        "normal",
        "clamp",
        "dot1",
        "dot2",
        "pass",
        "fail",
        "reference",
    ):
        assert (
            max(light(role), light("background")) / min(light(role), light("background")) >= 3.9
        ), role


@pytest.mark.parametrize("layer", [name for name in LAYERS if name not in MAP_LAYERS])
def test_every_layer_draws_something_that_its_switch_takes_away(layer):
    name = {"expected": "side-hit", "guides": "side-hit"}.get(layer, "face-hit")
    start = find_preset(name).scene.replace(notes=(Note("Here", Vec(90, 100)),))
    # A gap is drawn as a clamped point is, and a story leaves tests out.
    alike = {"gap": "clamp", "clamp": "gap"}.get(layer)
    layers = LAYERS.keys() - {alike, "story"} | {layer}
    with_it, without = (
        compose_shot(start, layers=on, legend=False) for on in (layers, layers - {layer})
    )
    assert with_it.figure.items != without.figure.items


def test_the_numbers_are_the_solvers_own():
    assert "dot1 = −31 dot2 = −36 top: ratio = 0.86" in words(compose_shot("corner"))
    assert "ratio = 0.8611" in words(compose_shot("corner", decimals=4))
    assert "face dot1 dot2 ratio top −31 −36 0.86 hit" in words(compose_shot("corner", table=True))


def test_y_up_flips_the_drawing_and_not_the_run():
    start = find_preset("face-hit").scene
    down, up = (compose_shot(start.replace(y_axis=way), legend=False) for way in ("down", "up"))
    assert up.figure.contacts[0] == pytest.approx(
        (down.figure.contacts[0].x, 675 - down.figure.contacts[0].y)
    )
    assert up.run.to_dict() == down.run.to_dict()


def test_with_y_up_a_face_is_named_as_it_is_seen():
    def faces(way):
        start = scene([130, 88], [1, 8], BRICK, y_axis=way)
        said = {text.text.partition(":")[0] for text in texts(compose_shot(start, frame=1).figure)}
        return said & {"top", "bottom"}

    assert (faces("down"), faces("up")) == ({"top"}, {"bottom"})


def test_png_size_scale_transparency_and_the_same_bytes_twice():
    assert pixels(shot("corner", size=(301, 200), scale=2).png()).shape == (400, 602, 4)
    assert pixels(shot("corner").png())[0, 0].tolist() == [255, 255, 255, 255]
    assert pixels(shot("corner", transparent=True).png())[0, 0, 3] == 0
    grey = pixels(shot("level", theme="print").png())
    assert (grey[..., 0] == grey[..., 2]).all()
    for seed in ("1", "2"):
        command = [
            sys.executable,
            "-m",
            "carom_visualizer",
            "shot",
            "level",
            "--frame",
            "37",
            "-o",
            f"{seed}.png",
        ]
        subprocess.run(
            command,
            check=True,
            env={k: v for k, v in os.environ.items() if k != "DISPLAY"} | {"PYTHONHASHSEED": seed},
        )
    assert Path("1.png").read_bytes() == Path("2.png").read_bytes()


def test_a_shot_loads_no_gui_library():
    code = "import sys, carom_visualizer as v; v.shot('corner', 'a.png'); print(*sys.modules)"
    assert not {"pyglet", "imgui_bundle"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


def test_a_users_text_stays_text_in_svg():
    nasty = "<b>&amp; ]]> \"'</text><script>"
    start = scene(
        [130, 90],
        [0, 5],
        BRICK | {"id": "<&>"},
        title=nasty + "\0",
        notes=[{"text": "<i>]]>", "at": [150, 85]}],
    )
    root = ElementTree.fromstring(shot(start, caption=nasty).svg())
    assert root.find(f"{SVG}title").text == nasty + " "
    assert {nasty, "<i>]]>"} <= {text.text for text in root.iter(f"{SVG}text")}
    assert all(text.get("textLength") for text in root.iter(f"{SVG}text"))
    assert not [
        element for element in root.iter() if element.tag in (f"{SVG}script", f"{SVG}image")
    ]


@pytest.mark.parametrize("name", ["a.png", "a.SVG"])
def test_a_picture_opens_again_on_the_same_scene_solver_frame_and_view(name):
    made = shot(
        "seam",
        name,
        solver="segment",
        frame=3,
        t=0.5,
        crop=(60, 50, 90, 70),
        layers=["ball", "blocks"],
        compare=["exact"],
    )
    opened = open_source(name).scene
    assert (opened.solver, opened.balls, opened.blocks) == (
        "segment",
        find_preset("seam").scene.balls,
        find_preset("seam").scene.blocks,
    )
    assert dataclasses.replace(opened.view, arrangement=None) == carom.View(
        3, Rect(60, 50, 90, 70), ("ball", "blocks"), ("exact",), None, 0.5
    )
    assert shot(name).png() == made.png()


def test_a_picture_holds_no_path_and_no_code():
    Path("secret.py").write_text("def step(ball, blocks): ball.move()")
    picture = compose_shot("corner", solver=carom.solver_file("secret.py"))
    picture.save("a.png")
    assert picture.run.solver == "secret.py"
    assert "secret" not in Image.open("a.png").text["carom-scene"]


def test_a_picture_of_a_recording_carries_the_approach_to_its_fault():
    run = carom.simulate(find_preset("side-hit").scene)
    picture = compose_shot(write_recording("run.jsonl", run))
    picture.save("a.png")
    assert "wrong-side" in words(picture)
    carried = open_source("a.png")
    assert (carried.scene.balls, carried.scene.view.frame) == (run.scene.balls, 2)
    assert carried.recording.states.tolist() == run.states.tolist()
    assert picture.runnable_scene.solver == "overlap-flip"


@pytest.mark.parametrize("name", ["plain.png", "plain.gif", "plain.jpg"])
def test_a_picture_with_no_scene_gets_a_plain_message(name):
    Image.new("RGB", (9, 9)).save(name)
    with pytest.raises(CaromError, match="no Carom scene"):
        open_source(name)


def test_a_failed_export_leaves_the_file_as_it_was():
    Path("a.gif").write_bytes(b"old")
    saving = compose_shot("corner", size=(200, 120)).saving("a.gif")
    next(saving)
    saving.close()
    assert (Path("a.gif").read_bytes(), os.listdir()) == (b"old", ["a.gif"])


def test_in_a_notebook_it_shows_itself():
    picture = shot(carom.simulate(find_preset("corner").scene))
    assert picture._repr_svg_().startswith("<svg")
    assert picture._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("crop", [(99.9999, 99.9999, 0.001, 0.001), (-1e6, -1e6, 1e6, 1e6)])
def test_any_zoom_gives_numbers_that_a_painter_can_hold(crop):
    svg = shot("true-corner", crop=crop, layers=LAYERS).svg()
    shapes = [
        element.get("points")
        for element in ElementTree.fromstring(svg).iter()
        if element.get("points")
    ]
    assert max(abs(float(n)) for points in shapes for n in points.replace(",", " ").split()) < 1e4


def test_a_wrong_block_is_shown_beside_the_right_one():
    said = " ".join(words(compose_shot("seam")).split())
    assert "right should have taken it" in said
    assert "left took the damage" in said
