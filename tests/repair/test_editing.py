"""Changes are written in the file's own style, and no other byte moves."""

import os
import subprocess
from pathlib import Path

import pytest

from carom_games.patches import (
    Assign,
    Break,
    CannotSpell,
    Comment,
    DivideMove,
    If,
    Insert,
    Keep,
    Local,
    Name,
    NearestFirst,
    Negate,
    Repeat,
    Replace,
    SetValue,
    op,
)
from carom_games.repair import diffs
from carom_games.repair.sums import Sum
from carom_games.runtimes.python.editing.editor import PythonEditor

SIDE = op(">", Name("x"), 0.0)


def edit(source, make, *lines):
    file = os.path.realpath("game.py")
    editor = PythonEditor({file: source if isinstance(source, bytes) else source.encode()})
    (new,) = editor.apply(make(*(editor.node_at(file, line) for line in lines))).values()
    return new if isinstance(source, bytes) else new.decode()


def choose_axis(node):
    return [Replace(node, node, [If(SIDE, [Negate(Name("dx"))], [Keep(node, node)])])]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("head", [b"", b"\xef\xbb\xbf# \xc3\xa9\n", b"# coding: latin-1\n# \xe9\n"])
def test_the_encoding_line_ends_tabs_and_comments_stay(head, end):
    if end == b"\r" and b"coding" in head:
        head = b"\n"  # Python itself finds no encoding on a line that ends so
    source = head + b"if hit:\n\tdy *= -1  # bounce\nrest = 1"
    wanted = head + b"if hit:\n\tif x > 0:\n\t\tdx *= -1\n\telse:\n\t\tdy *= -1  # bounce\nrest = 1"
    line = head.count(b"\n") + 2
    assert edit(source.replace(b"\n", end), choose_axis, line) == wanted.replace(b"\n", end)


def test_a_test_after_letters_of_several_bytes_is_replaced_in_place():
    new = edit('say("é"); hit = é > 1\n', lambda n: [SetValue(n.block[1], SIDE)], 1)
    assert new == 'say("é"); hit = x > 0\n'


def test_a_last_line_with_no_end_gets_none():
    new = edit("for b in c:\n  b.hit()", lambda node: [Insert(node, [Break()], True)], 2)
    assert new == "for b in c:\n  b.hit()\n  break"


def test_statements_that_share_a_line_are_spread_out():
    new = edit("if hit: kill(); dy = -dy  # ow\n", lambda test: choose_axis(test.body[1]), 1)
    assert new.splitlines() == [
        "if hit:",
        "    kill()",
        "    if x > 0:",
        "        dx = -dx",
        "    else:",
        "        dy = -dy  # ow",
    ]


@pytest.mark.parametrize(
    ("source", "line", "declared"),
    [
        ("def f():\n    global dy\n    dy = -dy\n", 3, "    global dy, dx\n"),
        ('def f():\n    """Doc."""\n    v.y = 1\n', 3, '"""Doc."""\n    global dx\n'),
        ("def f(dx):\n    def g():\n        v.y = 1\n", 3, "        nonlocal dx\n"),
    ],
)
def test_an_outer_variable_is_declared(source, line, declared):
    assert declared in edit(source, choose_axis, line)


def test_a_parameter_is_not_declared():
    assert "global" not in edit("def f(dx):\n    dy = 1\n", choose_axis, 2)


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        ('b["y"] = 1\n', Negate(Name("b['vx']")), 'b["vx"] = -b["vx"]'),
        ("b['y'] = 1\n", Negate(Name("b['vx']")), "b['vx'] = -b['vx']"),
        ("ballSpeed = 1\n", Assign(Local("hit side"), True), "hitSide = True"),
        ("hit_side = 1\n", Assign(Local("hit side"), True), "hit_side_ = True"),
        ("a = 1\n", Assign(Name("t.xcor()"), Name("dx"), "-="), "t.setx(t.xcor() - dx)"),
        ("a = 1\n", Assign(Name("c.coords(b)[3]"), Name("dy"), "-="), "c.move(b, 0, -dy)"),
        ("from math import *\n", Assign(Name("a"), op("cos", Name("a"))), "a = cos(a)"),
    ],
)
def test_new_code_is_spelled_as_the_file_would(source, code, line):
    assert edit(source, lambda node: [Insert(node, [code], True)], 1) == f"{source}{line}\n"


def test_math_is_imported_if_it_is_needed():
    new = edit("import os\na = 1\n", lambda node: [SetValue(node, op("pi"))], 2)
    assert new == "import math\nimport os\na = math.pi\n"


def test_a_guard_brackets_an_or():
    new = edit("if a or b:\n    pass\n", lambda n: [SetValue(n, op("and", n.value, SIDE))], 1)
    assert new.startswith("if (a or b) and x > 0:")


@pytest.mark.parametrize(
    ("old", "key", "new"),
    [
        ("for b in all[:]: pass", "b.x", "for b in sorted(all, key=lambda b: b.x): pass"),
        ("for x, y in c: pass", "y", "for x, y in sorted(c, key=lambda item: item[1]): pass"),
        ("b = hits[0]", "b.x", "b = min(hits, key=lambda b: b.x)"),
        ("k = a.collidelist(c)", "k", "k = min(a.collidelistall(c), default=-1, key=lambda k: k)"),
    ],
)
def test_the_nearest_brick_is_picked_in_each_style(old, key, new):
    assert edit(old, lambda node: [NearestFirst(node, Name(key))], 1) == new


def test_a_change_inside_a_repeated_block_is_indented_with_it():
    def changes(move, test, turn):
        repeat = Replace(move, test, [Repeat(Name("n"), [Keep(move, test)])])
        return [repeat, DivideMove(move, Name("n")), Insert(turn, [Comment("Why.")])]

    new = edit("x += a + b\nif hit:\n    a = -a\n", changes, 1, 2, 3)
    assert new.splitlines() == [
        "for _ in range(n):",
        "    x += (a + b) / n",
        "    if hit:",
        "        # Why.",
        "        a = -a",
    ]


@pytest.mark.parametrize(
    ("source", "make"),
    [
        ("a = 1\n", lambda node: [SetValue(node, 2.0), SetValue(node, 3.0)]),
        ("if (a and  # why\n    b): pass\n", lambda node: [SetValue(node, SIDE)]),
        ("max = 1\n", lambda node: [SetValue(node, op("max", 1.0, 2.0))]),
        ('say("""a\nb""")\n', choose_axis),
    ],
)
def test_what_would_lose_or_break_something_is_refused(source, make):
    with pytest.raises(CannotSpell):
        edit(source, make, 1)


def test_a_sum_is_written_in_its_shortest_form():
    x, width = Sum.of(Name("x")), Sum.of(Name("w"))
    total = Sum(constant=3) - width * 0.5 + x + width - Sum(constant=5)
    assert edit("a = 1", lambda node: [SetValue(node, total.expr)], 1) == "a = w / 2 + x - 2"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("second", "hunks"), [(3, 1), (4, 1), (5, 2), (7, 2), (11, 2)])
def test_each_cure_has_a_hunk_that_git_applies(second, hunks, end):
    def text(*changed):
        return end.join(f"line {n}{'!' * (n in changed)}" for n in range(12))

    diff = diffs.unified("my game.py", text(), text(2, second), [text(2), text(second)])
    Path("my game.py").write_bytes(text().encode())
    subprocess.run(["git", "apply"], input=diff.encode(), check=True, capture_output=True)
    assert Path("my game.py").read_bytes() == text(2, second).encode()
    assert diff.count("\n@@ ") == hunks


def test_a_line_of_the_patched_file_is_found_in_the_old_one():
    old, new = "a\nb\nc\n", "a\n# why\nB\nB\nc\n"
    assert [diffs.old_line(old, new, line) for line in range(1, 6)] == [1, 2, 2, 2, 3]
