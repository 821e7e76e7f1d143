"""The objects of game libraries. turtle and pyglet are the real ones.

arcade and Pygame Zero would replace the tests' Pillow and pygame-ce, so they have stand-ins. Where
the real ones are installed, the same tests use them instead.
"""

import json
import math
from collections import namedtuple
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

import carom
from carom import CaromError

BALL = (0, 0, 2, 2)


def written(*frames, arena=None, **options):
    """The header and the lines. Each frame is a function that gives the arguments."""
    with carom.Recorder("run.jsonl", arena, **options) as recorder:
        for frame in frames:
            recorder.frame(**frame())
    return [json.loads(line) for line in Path("run.jsonl").read_text().splitlines()]


def places(thing, *changes):
    """As a block, at first and after each change: its numbers and any angle, or None."""
    steps = [lambda: None, *changes]
    frames = [lambda step=step: (step(), {"ball": BALL, "blocks": [thing]})[1] for step in steps]
    found = []
    for line in written(*frames)[1:]:
        (block,) = line["blocks"] or [None]
        numbers = block and [*block.get("rect", ()), *block.get("circle", ()), block.get("angle")]
        numbers = block and [*numbers, *(n for point in block.get("points", ()) for n in point)]
        found.append(numbers and tuple(round(n, 6) for n in numbers if n is not None))
    return found


def setting(thing, **values):
    return lambda: [setattr(thing, name, value) for name, value in values.items()]


@pytest.fixture(scope="module")
def tk_root(screen):
    root = pytest.importorskip("tkinter", reason="turtle needs Tk").Tk()
    yield root
    root.destroy()


@pytest.fixture
def new_turtle(tk_root):
    import tkinter
    import turtle

    field = turtle.TurtleScreen(tkinter.Canvas(tk_root, width=800, height=600))
    field.tracer(0)

    def make(shape, x=100, y=50):
        made = turtle.RawTurtle(field, shape)
        made.penup()
        made.goto(x, y)
        return made

    return make


def test_a_square_turtle(new_turtle):
    brick = new_turtle("square")
    assert places(
        brick,
        lambda: brick.shapesize(stretch_wid=1, stretch_len=5),
        lambda: brick.left(90),
        lambda: brick.tilt(90),
        lambda: brick.tilt(30),
        lambda: (brick.radians(), brick.setheading(math.pi), brick.tiltangle(0)),
        lambda: brick.resizemode("noresize"),
        brick.hideturtle,
    ) == [
        (90, 40, 20, 20),
        (50, 40, 100, 20),
        (90, 0, 20, 100),
        (50, 40, 100, 20),
        (50, 40, 100, 20, 30),
        (50, 40, 100, 20),
        (90, 40, 20, 20),
        None,
    ]


def test_turtles_of_other_shapes(new_turtle, tk_root):
    import tkinter
    import turtle

    thing = new_turtle("circle")
    picture = tkinter.PhotoImage(master=tk_root, width=30, height=10)
    thing.screen.register_shape("picture", turtle.Shape("image", picture))
    thing.screen.register_shape("bar", ((0, 0), (0, 40), (10, 40), (10, 0)))
    assert places(
        thing,
        lambda: (thing.shapesize(0.5), thing.left(17)),
        lambda: thing.shape("picture"),
        lambda: (thing.shape("bar"), thing.shapesize(1), thing.setheading(0)),
    ) == [(100, 50, 10), (100, 50, 5), (85, 45, 30, 10), (100, 40, 40, 10)]


def test_a_turtle_of_any_polygon_gives_its_points(new_turtle):
    wedge = new_turtle("square")
    wedge.screen.register_shape("wedge", ((0, 0), (0, 40), (-10, 0), (0, 0)))
    wedge.shape("wedge")
    assert places(wedge, lambda: wedge.left(90), wedge.hideturtle) == [
        (100, 50, 140, 50, 100, 60),
        (100, 50, 100, 90, 90, 50),
        None,
    ]


def test_a_turtle_that_is_no_box_or_circle_needs_a_radius_to_be_the_ball(new_turtle):
    ellipse, sheared, blank = new_turtle("circle"), new_turtle("square"), new_turtle("blank")
    ellipse.shapesize(1, 5)
    sheared.shearfactor(0.5)
    for thing in (ellipse, blank):
        with pytest.raises(CaromError, match="neither a box nor a circle"):
            places(thing)
    for thing in (ellipse, sheared, new_turtle("classic"), blank):
        (ball,) = written(lambda thing=thing: {"ball": thing, "radius": 4})[1]["balls"]
        assert ball == {"position": [100, 50], "radius": 4}


def test_a_turtle_game_has_y_up_and_an_open_floor(new_turtle):
    ball = new_turtle("square")
    ball.setheading(45)
    header, first, far, hidden = written(
        lambda: {"ball": ball},
        lambda: ball.setx(1e20) or {"ball": ball},
        lambda: ball.hideturtle() or {"ball": ball},
        arena=ball.screen,
    )
    assert header["y_axis"] == "up"
    assert header["arena"] == {"rect": [-400, -300, 800, 600], "open": ["top"]}
    assert first["balls"] == [{"position": [100, 50], "size": [20, 20]}]
    assert far["balls"] == [{"position": [1e20, 50], "size": [20, 20]}]
    assert hidden["balls"] == []


@pytest.fixture
def pyglet(screen):
    import pyglet

    window = pyglet.window.Window(64, 48, visible=False)
    yield SimpleNamespace(
        window=window, shapes=pyglet.shapes, image=pyglet.image, sprite=pyglet.sprite
    )
    window.close()


def picture(pyglet, width, height, anchor):
    made = pyglet.image.SolidColorImagePattern((9, 9, 9, 255)).create_image(width, height)
    made.anchor_x, made.anchor_y = anchor
    return made


def test_a_pyglet_sprite(pyglet):
    sprite = pyglet.sprite.Sprite(picture(pyglet, 40, 10, (10, 0)), 100, 50)
    assert places(
        sprite,
        setting(sprite, scale_x=-2),
        setting(sprite, scale=-1),
        setting(sprite, scale=1, scale_x=1, rotation=90),
        setting(sprite, rotation=0, image=sprite.image.get_transform(flip_x=True)),
        sprite.delete,
    ) == [
        (90, 50, 40, 10),
        (40, 50, 80, 10),
        (80, 40, 80, 10),
        (100, 20, 10, 40),
        (70, 50, 40, 10),
        None,
    ]


def test_an_animated_pyglet_sprite_is_the_picture_now_shown(pyglet):
    pictures = [picture(pyglet, 40, 10, (20, 5)), picture(pyglet, 20, 8, (0, 4))]
    sprite = pyglet.sprite.Sprite(pyglet.image.Animation.from_image_sequence(pictures, 9), 100, 50)
    assert places(sprite, setting(sprite, frame_index=1), sprite.delete) == [
        (80, 45, 40, 10),
        (100, 46, 20, 8),
        None,
    ]


def test_pyglet_shapes(pyglet):
    shapes = pyglet.shapes
    for bar in (
        shapes.Rectangle(100, 50, 40, 10),
        shapes.BorderedRectangle(100, 50, 40, 10),
        shapes.Box(100, 50, 40, 10),
        shapes.RoundedRectangle(100, 50, 40, 10, 2),
    ):
        assert places(
            bar, setting(bar, anchor_position=(20, 5)), setting(bar, rotation=30), bar.delete
        ) == [(100, 50, 40, 10), (80, 45, 40, 10), (80, 45, 40, 10, 150), None]
    for disc in (shapes.Circle(100, 50, 5), shapes.Ellipse(100, 50, 5, 5), shapes.Arc(100, 50, 5)):
        assert places(disc, setting(disc, anchor_x=3), setting(disc, rotation=90)) == [
            (100, 50, 5),
            (97, 50, 5),
            (100, 53, 5),
        ]
    wedge = shapes.Polygon((100, 50), (140, 50), (100, 60))
    assert places(wedge, setting(wedge, x=0, rotation=90), wedge.delete) == [
        (100, 50, 140, 50, 100, 60),
        (0, 50, 0, 10, 10, 50),
        None,
    ]
    for other in (
        shapes.Ellipse(0, 0, 9, 5),
        shapes.Sector(0, 0, 9, angle=90),
        shapes.Triangle(0, 0, 9, 0, 0, 9),
        shapes.Line(0, 0, 9, 9),
        shapes.Star(0, 0, 9, 5, 5),
    ):
        with pytest.raises(CaromError, match="neither a box nor a circle"):
            places(other)


def test_y_is_up_for_a_pyglet_window_or_object_unless_the_call_says_otherwise(pyglet, capsys):
    def header(ball, **options):
        first = written(lambda: {"ball": None}, lambda: {"ball": ball}, **options)[0]
        return first["y_axis"], first["arena"]["open"]

    ball = pyglet.shapes.Circle(5, 5, 2)
    assert header(BALL, arena=pyglet.window) == header(ball, arena=(64, 48)) == ("up", ["top"])
    assert header(ball, arena=pyglet.window, y_axis="down") == ("down", ["bottom"])
    assert header(ball, arena=(64, 48), open=["top"]) == ("up", ["top"])
    assert not capsys.readouterr().err
    assert header(ball, arena=(64, 48), open=["bottom"]) == ("up", ["bottom"])
    assert '"bottom" is the ceiling' in capsys.readouterr().err


class ArcadeRect(namedtuple("Rect", "left right bottom top width height x y")):
    lrbt = property(lambda self: self[:4])


def arcade_lrbt(left, right, bottom, top):
    width, height = right - left, top - bottom
    return ArcadeRect(
        left, right, bottom, top, width, height, left + width / 2, bottom + height / 2
    )


class ArcadeSprite:
    def __init__(self, width, height, center_x=0, center_y=0):
        self.center_x, self.center_y, self.angle, self.scale = center_x, center_y, 0, (1, 1)
        self.sprite_lists = []
        self._points = [(x * width / 2, y * height / 2) for x in (-1, 1) for y in (-1, 1)]

    @property
    def hit_box(self):
        state = self.center_x, self.center_y, self.angle, self.scale
        return SimpleNamespace(
            points=self._points, scale=self.scale, get_adjusted_points=lambda: state
        )


class SpriteCircle(ArcadeSprite):
    def __init__(self, radius, color, center_x=0, center_y=0):
        super().__init__(2 * radius, 2 * radius, center_x, center_y)


@pytest.fixture
def arcade(request):
    if find_spec("arcade"):
        request.getfixturevalue("screen")
        return __import__("arcade")
    return SimpleNamespace(
        SpriteSolidColor=ArcadeSprite, SpriteCircle=SpriteCircle, SpriteList=list, LRBT=arcade_lrbt
    )


def test_an_arcade_sprite(arcade):
    brick = arcade.SpriteSolidColor(40, 10, center_x=100, center_y=50)
    assert places(
        brick,
        setting(brick, scale=(-2, 1)),
        setting(brick, angle=270),
        setting(brick, angle=30, center_x=0),
    ) == [(80, 45, 40, 10), (60, 45, 80, 10), (95, 10, 10, 80), (-40, 45, 80, 10, 150)]


def test_an_arcade_game(arcade):
    bricks = arcade.SpriteList()
    bricks.extend([arcade.SpriteSolidColor(40, 10, center_x=x, center_y=50) for x in (20, 60)])
    ball = arcade.SpriteCircle(8, (9, 9, 9, 255), center_x=5, center_y=6)
    paddle = arcade.LRBT(10, 50, 2, 8)
    header, line = written(
        lambda: {"ball": ball, "blocks": bricks, "paddles": [paddle, SimpleNamespace(rect=paddle)]},
        arena=arcade.LRBT(0, 200, 10, 110),
    )
    assert (header["y_axis"], header["arena"]) == (
        "up",
        {"rect": [0, 10, 200, 100], "open": ["top"]},
    )
    assert line["balls"] == [{"position": [5, 6], "radius": 8}]
    assert [block["rect"] for block in line["blocks"]] == [[0, 45, 40, 10], [40, 45, 40, 10]]
    assert [block["rect"] for block in line["paddles"]] == [[10, 2, 40, 6]] * 2


class ZRect:
    def __init__(self, x, y, w, h):
        self.x, self.y, self.w, self.h = x, y, w, h
        self.width, self.height, self.rect = w, h, self


class Actor:
    """`x` and `y` are its anchor's. This one turns rightly only about its centre."""

    def __init__(self, image, pos, anchor=("center", "center")):
        self._orig_surf = self._surf = pygame.image.load(f"images/{image}.png")
        (self.x, self.y), self.angle = pos, 0
        self._anchor = [{"left": 0, "center": 0.5, "bottom": 1}[word] for word in anchor]

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "angle" and value:
            self._surf = pygame.transform.rotate(self._orig_surf, value)

    width = property(lambda self: self._surf.get_width())
    height = property(lambda self: self._surf.get_height())
    left = property(lambda self: self.x - self._anchor[0] * self.width)
    top = property(lambda self: self.y - self._anchor[1] * self.height)
    _rect = property(lambda self: ZRect(self.left, self.top, self.width, self.height))


@pytest.fixture
def pgzero(monkeypatch):
    Path("images").mkdir()
    pygame.image.save(pygame.Surface((40, 10)), "images/bar.png")
    if not find_spec("pgzero"):
        return SimpleNamespace(Actor=Actor, ZRect=ZRect)
    from pgzero import actor, loaders, rect

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.set_mode((9, 9))
    loaders.set_root(str(Path.cwd()))
    return SimpleNamespace(Actor=actor.Actor, ZRect=rect.ZRect)


def test_pygame_zero_actors_and_rects(pgzero):
    bar = pgzero.Actor("bar", (100, 50))
    upright, moved, quarter, turned = places(
        bar, setting(bar, x=100.5), setting(bar, angle=90), setting(bar, angle=30)
    )
    assert [upright, moved, quarter] == [(80, 45, 40, 10), (80.5, 45, 40, 10), (95.5, 30, 10, 40)]
    # A turned picture has a whole number of pixels, which moves its centre a little.
    assert turned == pytest.approx((80.5, 45, 40, 10, 150), abs=1)
    assert places(pgzero.Actor("bar", (100, 50), anchor=("left", "bottom"))) == [(100, 40, 40, 10)]
    assert places(pgzero.ZRect(0.5, 1, 2, 3)) == [(0.5, 1, 2, 3)]
    bar.health = 2
    header, line = written(lambda: {"ball": bar, "blocks": bar})
    assert line["blocks"][0]["health"] == 2
    assert header["y_axis"] == "down"
    assert line["balls"][0]["size"] == [40, 10]


def test_a_sprite_that_is_turned_clockwise_with_y_up_has_its_right_end_lower(arcade):
    ramp, flat = arcade.SpriteSolidColor(40, 10), arcade.SpriteSolidColor(40, 10, center_y=50)
    ramp.angle, flat.angle = 30, 180
    written(lambda: {"ball": BALL, "blocks": {"ramp": ramp, "flat": flat}})
    ramp, flat = carom.load_recording("run.jsonl").blocks_at(0)
    assert max(ramp.points) == pytest.approx((19.8205, -5.6699), abs=1e-4)
    assert flat.shape == "box"
