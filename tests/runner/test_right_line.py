"""The first line is the one to change, with this fault's values, and advice that fixes it."""

import json
import shutil
from pathlib import Path

from own_games import FOLDER, copy_game, edit


def findings_of(cli, game, frames):
    cli("record", game, "--auto", "--frames", frames)
    return json.loads(cli("check", "run.jsonl", "--json")[1])["findings"]


def test_a_wrong_test_and_a_helpers_caller_come_first(cli):
    game = Path(shutil.copy(FOLDER / "helpers_and_hitboxes.py", "."))
    faults = [f for f in findings_of(cli, game.name, 500) if f["severity"] == "fault"]
    assert not any("while" in line["text"] for fault in faults for line in fault["code"])

    first, test, helper = next(f["code"] for f in faults if f["kind"] == "stuck")
    assert (first["line"], first["text"]) == (test["line"] + 1, "ball.bounce_y()")
    assert helper["text"] == "self.dy = -self.dy"
    assert f"make line {test['line']} also test that `ball.dy > 0`" in first["advice"]

    missed = [f["code"][0] for f in faults if f["kind"] == "no-bounce" and "centre" in f["message"]]
    assert missed
    for line in missed:
        assert line["text"].startswith("return box.left < ball.x")
        assert "34 px apart in x, and 22 px in y" in line["advice"]
        values = line["values"]
        assert abs(float(values["box.left"]) + 25 - float(values["ball.x"])) < 34
        assert abs(float(values["box.top"]) + 13 - float(values["ball.y"])) < 22


def test_rounding_and_a_wall_that_flattens_the_path_have_their_lines(cli):
    edit(game := copy_game("rects"), "dx, dy = 5, -4\n\nbricks", "dx, dy = 5.6, -4\n\nbricks")
    edit(game, "        dx = -abs(dx)\n", "        dx = -abs(dx)\n        dy = 0\n")
    notes = {f["kind"]: f for f in findings_of(cli, game, 400) if f["severity"] == "note"}
    assert notes["drift"]["code"][0]["text"] == "ball.x += dx"
    (line, *_) = notes["stall"]["code"]
    assert line["text"] == "dy = 0"
    assert line["advice"] == "At the right wall, only reverse `dx`, and leave `dy` as it is."
