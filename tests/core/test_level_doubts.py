"""A grid with two readings is refused, and one that only resembles it opens."""

import pytest

import carom
from carom import CaromError
from helpers import scene, write

ROWS = "1 1 0 2 2 0\n0 1 1 0 2 2\n1 1 1 1 0 0\n"


def listing(form):
    return "".join(form.format(x=x, y=y, kind=1 + x % 2) for y in range(3) for x in range(4))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (listing("{x} {y} {kind}\n"), "3 cells, or one brick with its x and y"),
        ("12\n" + listing("{kind},{x},{y},0\n"), "4 cells, or one brick"),
        ("[" + listing("[{x}, {y}, {kind}],")[:-1] + "]", "3 cells, or one brick"),
        ("1 5 9 2 5 9 1 6 8\n1 6 9 1 5 9 2 6 9\n2 5 8 0 0 0 1 5 9", "each brick may have three"),
        ("1,0,0,1,0,0,1,3,0,1,0,0\n1,1,1,0,0,0,1,0,0,2,1,0\n" * 3, "each brick may have three"),
        ("1 1 0  1 2 0\n2 1 0  1 1 1", "each brick may have three"),
        ("255 0 0 0 255 0\n0 0 255 255 0 0", "each brick may have three"),
        ("04\n" + "04 04 03 03 02\n" * 3 + "01 01 01", "lines 1 and 5 .* may not be its rows"),
        (ROWS + "3", "line 4 may be a row, or settings"),
        ("2 1 1\n" + ROWS, "line 1 may be a row, or settings"),
        ("110110\n011011\n111100\n25", "line 4 may be a row, or settings"),
        ("1 1 1 1\n2 2 2 2\n60 5", "line 3 may be a row, or settings"),
        ("80 60 3 25 12 1\n" + ROWS, "line 1 may be a row, or settings"),
        (ROWS + "\n" + ROWS, "2 parts of 6 × 3 cells, so line 5"),
        (ROWS + "// bonuses\n" + ROWS, "another layer or level"),
        ("aa..aa\n.bbbb.\n--\n..x...\n....x.", "another layer or level"),
        ("  00  \n 0110 \n011110", "a blank already stands for a gap"),
        ("0000\n1..1\n0000", "'.' already stands for a gap"),
        ("0,,0,0\n1,1,,1", "0 may be a gap or a brick"),
    ],
)
def test_two_readings_are_refused(text, cause):
    with pytest.raises(CaromError, match=f"^this grid has two readings: .*{cause}.* To open it, "):
        carom.loads(text)


@pytest.mark.parametrize(
    ("text", "bricks"),
    [
        (listing("{x}{y}{kind}\n"), 29),
        ("".join(f"{n} {n} {n} {n}\n" for n in range(1, 7)), 24),
        ("1 0 1\n0 1 0\n" * 3, 9),
        ("1 2 3 1 2 3 1 2 3\n" * 4, 36),
        ("1 2 3 1 2 3\n2 3 1 2 3 1\n3 1 2 3 1 2\n" * 2, 36),
        ("1 1 0 1 1 0 1 1 0\n2 2 0 2 2 0 2 2 0\n" * 2, 24),
        ("".join("1 " * n + "0 " * (12 - n) + "\n" for n in range(1, 13)), 78),
        ("1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1", 16),
        ("1\n1 1\n1 1 1 1\n1 1 1 1", 11),
        (ROWS + "1 1 1 1 1", 17),
        (ROWS + "0", 12),
        ("12 12 12 12 12 12\n" + ROWS, 18),
        (ROWS + "0 0 0 0 0 0\n" + ROWS, 24),
        ("aaaa\naaaa\n\nbbbb\nbbbb", 16),
        ("  1010\n  0101  \n  1111", 8),
        ("1,0,1,,\n0,1,0,,\n1,1,1,1,1", 8),
    ],
)
def test_one_reading_opens(text, bricks):
    assert sum(bool(block.health) for block in carom.loads(text).all_blocks) == bricks


def test_a_save_never_replaces_a_grid_with_two_readings():
    path = write("level.txt", ROWS + "3")
    with pytest.raises(CaromError, match="it holds a level"):
        carom.save(scene((0, 0), (1, 1)), path)
