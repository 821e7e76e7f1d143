"""Pictures of slants, polygons, gravity and balls that meet."""

import random
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

import carom
from carom import Ball, Block, Rect, Scene, Vec
from carom.geometry import rotate
from carom.plugin import pick_solver
from carom_visualizer.figure import winding
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.contours import contour_of
from carom_visualizer.figure.look import DEFAULT_LAYERS, Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Fill, Patches, Stroke
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.page.description import describe
from carom_visualizer.play.drawing import game_figure
from carom_visualizer.play.game import Game
from carom_visualizer.shots import compose_shot
from figures import assert_no_outline_is_broken, assert_well_laid_out, parts, said
from helpers import scene

CUP = [(0, 0), (30, 0), (30, 60), (44, 60), (44, 0), (120, 0), (120, 90), (0, 90)]
TURNED = {"id": "brick", "rect": [170, 190, 80, 24], "angle": 30}


def star(chance):
    count = chance.randint(3, 11)
    return [Vec.polar(chance.uniform(15, 70), n * 360 / count) for n in range(count)]


@pytest.mark.parametrize("seed", range(40))
def test_a_drawn_outline_is_where_the_ball_touches(seed):
    chance = random.Random(seed)
    points = [CUP, star(chance), star(chance), [(0, 0), (90, 40 * (seed % 8 == 3))]][seed % 4]
    block = Block.from_points("a", points, chance.choice([0, 4])).replace(x=5.0, y=-3.0)
    ball = Ball(0, 0, 0, 0, *chance.choice([(16, 16, "round"), (14, 9, "box"), (6, 6, "round")]))
    camera = Camera(Vec(20, 20), 2.0, Rect(0, 0, 600, 600), y_up=seed % 3 == 0)
    ring, stretches = contour_of(block, camera, ball)
    grown, lines = block.grown_by(ball), stretches or [[*ring, ring[0]]]
    middles = [(Vec(*a) + b) / 2 for line in lines for a, b in pairwise(line)]
    assert max(abs(grown.distance(camera.to_scene(at))) for at in middles) < 0.25
    starts = [Vec(*line[0]) for line in lines]
    assert all(min((start - line[-1]).length for start in starts) < 1e-3 for line in lines)

    tries = [Vec(chance.uniform(100, 600), chance.uniform(100, 600)) for _ in range(200)]
    tries = [at for at in tries if abs(grown.distance(camera.to_scene(at))) > 0.3]
    inside = [grown.distance(camera.to_scene(at)) < 0 for at in tries]
    assert winding.are_inside(tries, ring).tolist() == inside
    covers = sum(winding.are_inside(tries, strip) for strip in winding.trapezoids(ring))
    assert covers.tolist() == inside  # the window's strips cover each place once


def test_a_png_fills_a_concave_block_and_not_its_notch(cli):
    carom.save(scene((-40, -40), (0, -1), {"points": CUP}), "a.toml")
    options = "--crop", "0,0,120,90", "--size", "480x360", "--no-legend", "--layers", "blocks"
    assert cli("shot", "a.toml", "-o", "a.png", *options)[0] == 0
    with Image.open("a.png") as png:
        image = png.convert("RGB")
    colours = [image.getpixel((x * 4, 120)) for x in (15, 37, 80)]
    assert colours == [THEMES["light"].rgb(role) for role in ("block", "background", "block")]


def test_a_large_level_of_turned_bricks_is_one_batch_of_their_true_shapes():
    rects = [(30 * (n % 30), 30 * (n // 30), 22, 8) for n in range(700)]
    blocks = tuple(Block.from_rect(f"b{n}", rect, 40) for n, rect in enumerate(rects))
    figure = compose_shot(Scene((Ball(400, 760, 0, 1, 8, 8),), blocks), crop="scene").figure
    (batch,) = (item for item in figure.items if isinstance(item, Patches))
    edges = batch.corners[:, 1] - batch.corners[:, 0]
    assert len(edges) >= 700
    assert np.degrees(np.arctan2(edges[:, 1], edges[:, 0])) == pytest.approx(40)


@pytest.mark.parametrize("end", [(4000, 3000), (4000, 0)])
def test_a_long_wall_is_framed_at_the_contact_and_no_label_lies_on_it(end):
    middle, wall = Vec(*end) / 2, {"id": "wall", "points": [[0, 0], list(end)]}
    picture = compose_shot(scene(middle - (0, 24), (2, 20), wall))
    (line,) = (item for item in parts(picture.figure, "block-wall") if isinstance(item, Stroke))
    assert (Vec(*line.points[1]) - line.points[0]).angle == pytest.approx(Vec(*end).angle)
    assert parts(picture.figure, "ball")[0].width > 60
    assert_well_laid_out(picture.figure, smallest=8)
    assert_no_outline_is_broken(picture.figure)


def test_a_slant_shows_its_normal_and_both_parts_of_v():
    figure = compose_shot(
        scene((200, 160), (0, 20), TURNED), layers=DEFAULT_LAYERS | {"split"}
    ).figure
    assert said(figure, "n") == "n = (0.5, −0.87)"
    assert said(figure, "vn") == "v·n = −17.32"
    assert said(figure, "v-along") == "along the face: 10"


def test_under_gravity_the_arrow_is_the_steps_own_and_free_flight_has_no_second_one():
    figure = compose_shot(scene((0, 0), (30, 10), gravity=[0, 2]), frame=1).figure
    assert (said(figure, "v"), said(figure, "g")) == ("v = (30, 12)", "g = (0, 2)")
    assert "v-after" not in figure.marks


def test_weak_gravity_still_bends_the_path_ahead():
    falling = scene((0, 0), (2, -1), gravity=[0, 0.01], frames=200)
    figure = compose_shot(falling, frame=1, crop=Rect(0, -100, 400, 200)).figure
    heights = [y for _, y in parts(figure, "ahead")[0].points]
    assert min(heights) < min(heights[0], heights[-1]) - 50


def test_two_balls_are_drawn_touching_as_they_meet():
    balls = Ball(0, 0, 30, 0, 16, 16), Ball(50, 10, -20, 0, 24, 24)
    balls = tuple(ball.at(ball.position - ball.velocity * 3) for ball in balls)
    figure = compose_shot(Scene(balls, balls_collide=True)).figure  # it opens at the meeting
    one, other = (Rect.around(*ring.points) for ring in parts(figure, "ball-met"))
    touching = (one.width + other.width) / 2
    assert (one.centre - other.centre).length == pytest.approx(touching, abs=0.5)


def test_a_description_gives_shapes_as_they_are():
    capsule = {"id": "c", "points": [[0, 110], [140, 0]], "radius": 6}
    run = carom.simulate(scene((200, 160), (0, 20), TURNED, capsule, gravity=[0, 0.5]), frames=1)
    words = describe(Moment(run, 1), Rect(0, 0, 400, 400), 2)
    assert "“brick” is 80 by 24, with its centre at (210, 202), turned by 30 degrees." in words
    assert "capsule “c” runs from (0, 110) to (140, 0), rounded by a radius of 6." in words
    assert "Gravity adds (0, 0.5)" in words


def test_the_game_serves_from_a_slanted_paddle_and_high_enough_for_gravity():
    paddle = {"id": "bat", "rect": [160, 360, 80, 10], "angle": 10, "paddle": True}
    brick = {**TURNED, "rect": [170, 40, 80, 24], "health": 1}
    level = scene((200, 200), (0, 0), paddle, brick, arena={"rect": [0, 0, 400, 400]})
    game = Game([level.replace(gravity=Vec(0, 0.2))], pick_solver("exact"))
    game.step()
    (ball,) = game.world.balls
    assert game.paddle.grown_by(ball).distance(ball.position) == pytest.approx(0, abs=1e-6)
    camera = Camera(Vec(200, 200), 1.0, Rect(0, 0, 400, 400))
    bats = [
        item
        for item in game_figure(game, camera, Look()).items
        if isinstance(item, Fill) and item.role == "ball"
    ]
    assert min((rotate((160, 360), 10, (200, 365)) - at).length for at in bats[0].points) < 1e-6
    game.serve()
    for _ in range(60):
        game.step()
    assert min(take.balls[0].y for take in game.tape) < 130
