import pytest

from carom_visualizer.figure.theme import THEMES
from carom_visualizer.presets import presets


def test_typing_keeps_every_digit_and_tab_goes_to_the_next_field(window):
    w = window()
    w.click("ball x")
    w.type("52.000000001")
    w.key("Tab")
    w.type("1e1")
    w.key("Return")
    assert (w.bench.scene.balls[0].position, w.app.panels.hidden) == ((52.000000001, 10), False)
    w.enter("ball angle", "90")
    w.enter("ball speed", "7")
    assert w.bench.scene.balls[0].velocity == (0, 7)
    assert w.bench.scene.balls[0].x == 52.000000001


def test_dragging_a_field_is_one_step_to_undo(window):
    w = window()
    w.drag("ball vx", w.place("ball vx") + (50, 0))
    assert (w.bench.scene.balls[0].vx, len(w.bench.history.done)) == (pytest.approx(49), 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fr", "not a number"),
        ("nan", "not a number"),
        ("3,5", "with a point"),
        ("-4", "more than 0"),
        ("1e9", "limit"),
    ],
)
def test_a_bad_value_is_a_message_and_changes_nothing(window, text, words):
    w = window()
    first = w.bench.scene
    w.enter("ball radius", text)
    assert (w.bench.scene, w.bench.frame) == (first, 1)
    assert words in w.bench.message.text


def test_the_chosen_block_the_solver_and_the_rounding(window):
    w = window()
    w.click(w.at((160, 133)))
    w.enter("block width", "30")
    w.pick("solver", "min-overlap")
    w.pick("rounding", "truncate")
    assert (w.bench.scene.blocks[0].width, w.bench.run.solver, w.bench.scene.rounding) == (
        30,
        "min-overlap",
        "truncate",
    )


def test_searching_the_gallery_and_opening_a_preset(window):
    w = window()
    w.click("search")
    w.type("joggle")
    w.click("preset joggle")
    assert (w.bench.scene, w.bench.frame) == (presets()["joggle"].scene, 4)


def test_stepping_scrubbing_and_jumping(window):
    w = window("level")
    for key, frame in (
        ("Right", 1),
        ("shift+Right", 11),
        ("comma", 10),
        ("n", 37),
        ("n", 88),
        ("shift+n", 37),
        ("r", 0),
        ("End", 1800),
    ):
        w.key(key)
        assert w.bench.frame == frame
    w.drag("track", w.place("track") + (-310, 0))
    assert w.bench.frame == pytest.approx(450, abs=3)


def test_stages_and_time_within_a_frame(window):
    w = window()
    w.key("Down", "Down")
    assert [stage.name for stage in w.app.canvas.moment.stages] == ["Move", "Clamp"]
    assert w.app.canvas.figure.contacts == []
    spot = tuple(map(round, w.at((70, 81))))
    before = w.screenshot().getpixel(spot)
    w.click("t")
    assert (w.bench.playhead.stage, w.bench.playhead.t) == (None, pytest.approx(0.5, abs=0.03))
    assert w.screenshot().getpixel(spot)[2] > before[2] + 30


@pytest.mark.parametrize(
    ("stop", "frame"),
    [("Any hit", 3), ("A fault", 4), ("A hit on the chosen block", 3), (None, 14)],
)
def test_playback_stops_where_it_is_told_to(window, stop, frame):
    w = window("joggle")
    w.click(w.at((160, 108)))
    if stop:
        w.click("Stop at…")
        w.click(stop)
        w.key("Escape")
    w.pick("rate", "1/2×")
    w.key("r", "space")
    w.until(lambda: not w.bench.playhead.playing)
    assert w.bench.frame == frame


def test_a_click_on_a_finding_goes_there_and_draws_what_should_have_happened(window):
    w = window("fast-ball")
    w.key("r", "f")
    w.click("finding 0")
    assert w.bench.frame == 2
    assert "should go here" in [getattr(item, "text", "") for item in w.app.canvas.figure.items]
    assert THEMES["dark"].rgb("fail") in [
        colour for _, colour in w.screenshot().crop((0, 680, 1280, 720)).getcolors(1 << 24)
    ]


def test_comparing_solvers_side_by_side_and_overlaid(window):
    w = window("fast-ball")
    w.key("r", "c")
    w.until(lambda: w.bench.other("swept-box").settled)
    assert [bool(w.bench.other(name).findings) for name in ("exact", "overlap-flip")] == [
        False,
        True,
    ]
    w.click("compare exact")
    w.click("parted")
    assert w.bench.frame == 2
    assert (
        w.bench.camera.viewport.width * w.bench.camera.viewport.height
        < w.app.canvas.rect.width * w.app.canvas.rect.height / 2
    )
    w.click("Overlaid")
    assert [run.solver for run in w.app.canvas.moment.rivals] == ["exact"]


def test_a_click_on_the_plot_scrubs(window):
    w = window("joggle")
    w.click("menu Tools")
    w.click("Plot")
    w.frames(3)
    w.click((w.app.canvas.rect.x + 800, w.app.canvas.rect.bottom + 130))
    assert 9 <= w.bench.frame <= 13


def test_f1_lists_every_key_and_tab_hides_the_panels(window):
    w = window()
    w.key("F1")
    listed = {
        title
        for column in w.app.dialog.columns
        for keys in column.values()
        for title in keys.values()
    }
    assert {
        command.title.rstrip("…")
        for menu, commands in w.app.commands.items()
        if menu != "Help"
        for command in commands
        if command.keys
    } <= listed
    w.key("Escape", "Tab")
    assert (w.app.dialog, w.app.canvas.rect.width) == (None, 1280)


def test_every_icon_and_sign_in_the_window_has_a_glyph(window):
    from carom_visualizer.window.style import Icon, Skin
    from helpers import ROOT

    window()
    source = "".join(path.read_text("utf-8") for path in (ROOT / "visualizer").rglob("*.py"))
    letters = {
        letter
        for letter in source + "".join(v for k, v in vars(Icon).items() if k.isupper())
        if not letter.isascii()
    }
    assert [letter for letter in letters if not Skin.regular.is_glyph_in_font(ord(letter))] == []


def test_paused_and_untouched_it_draws_nothing(window):
    w = window()
    w.until(lambda: not w.app.host.awake)
    drawn, w.app.frame = [], lambda: drawn.append(1)
    w.app._tick()
    w.app.host.wake()
    w.app._tick()
    assert drawn == [1]


def test_no_digit_is_lost_however_soon_it_follows_a_click_or_a_tab(window):
    w = window()
    w.move("ball x")
    keys = ["4", "7", "period", "5", "Tab", "6", "1", "Tab", "3", "9", "Return"]
    w.xdo("click", 1, "key", "--delay", 0, *keys, frames=45)
    ball = w.bench.scene.balls[0]
    assert (ball.x, ball.y, ball.vx) == (47.5, 61, 39)


def test_the_view_follows_a_ball_that_is_typed_out_of_it(window):
    w = window()
    w.enter("ball x", "541")
    assert w.bench.camera.area.contains((541, 57))
