"""Read a Figure, and check its layout."""

import itertools

import pytest

from carom import Rect
from carom.geometry import rect_overlap
from carom_visualizer.figure import clipping
from carom_visualizer.figure.fonts import has_glyph
from carom_visualizer.figure.primitives import Box, Group, Stroke, Text
from carom_visualizer.figure.text import CELL, cells, text_width


def texts(figure):
    return [item for item in figure.items if isinstance(item, Text)]


def words(picture):
    return " ".join(text.text for text in texts(picture.figure))


def parts(figure, name=None, labels=False):
    """What is drawn for one mark, or for all; or else for their labels."""
    group, found = Group(), []
    for item in figure.items:
        if isinstance(item, Group):
            group = item
        elif group.name and name in (None, group.name) and group.is_label == labels:
            found.append(item)
    return found


def label_of(figure, name):
    return next((label for label in figure.mark_labels if label.mark == name), None)


def said(figure, name):
    return " ".join(item.text for item in parts(figure, name, True) if isinstance(item, Text))


def outlines(figure):
    """Each bold line, and the edge of each ball and block, as points."""
    whole = Rect(0, 0, figure.width, figure.height)
    for name in figure.marks:
        for item in parts(figure, name) if figure.marks[name] not in ("inset", "note") else ():
            if isinstance(item, Stroke) and item.alpha == 1:
                yield name, [*item.points, *item.points[: item.closed]]
            elif isinstance(item, Box) and item.edge:
                points = clipping.outline(Rect(*item[:4]), item.radius, whole)
                yield name, points + points[:1]


def assert_no_outline_is_broken(figure):
    for (name, points), label in itertools.product(list(outlines(figure)), figure.mark_labels):
        assert not list(clipping.clip_path(points, label.rect.grown(-1))), (label.mark, name)


def leaders(figure):
    """The line of each label, and the arrow of each note."""
    group = Group()
    for item in figure.items:
        group = item if isinstance(item, Group) else group
        if isinstance(item, Stroke) and (group.is_label or group.role == "note"):
            yield group.name, item.points


def ink_of(text):
    """The box of a run of text, from the top of its capitals to its baseline."""
    plain = text_width(text.text, text.size, text.bold)
    width = cells(text.text) * CELL * text.size if text.mono else plain
    return Rect(text.x, text.y - 0.72 * text.size, width, 0.72 * text.size)


def assert_no_leader_crosses_text(figure):
    boxes = [*map(ink_of, texts(figure)), *(rect.grown(-1) for rect in figure.labels)]
    for (name, points), box in itertools.product(leaders(figure), boxes):
        assert not list(clipping.clip_path(points, box)), (name, box)


def in_the_scene(figure):
    """Each label and note, by its pane and name, as a box of the scene."""
    found = [((one.pane, one.mark), one.rect) for one in figure.mark_labels]
    for key, rect, _ in figure.spots:
        if isinstance(key, tuple) and key[0] == "note":
            pane = [one.viewport.contains(rect.centre) for one in figure.panes].index(True)
            found.append(((pane, key), rect))
    return {
        key: Rect.around(*map(figure.panes[key[0]].to_scene, rect.corners())) for key, rect in found
    }


def assert_same_places(before, after):
    """To within a pixel of the first."""
    old, new = in_the_scene(before), in_the_scene(after)
    assert old
    for key, rect in old.items():
        assert [*new[key]] == pytest.approx([*rect], abs=1 / before.panes[0].zoom), key


def assert_well_laid_out(figure, smallest=10.0):
    whole = Rect(0, 0, figure.width, figure.height).grown(0.01)
    assert figure.dropped == []
    assert_no_leader_crosses_text(figure)
    for a, b in itertools.combinations(figure.labels, 2):
        assert min(rect_overlap(a, b)) < 1e-6
    for label in figure.labels:
        assert all(map(whole.contains, label.corners()))
        assert not any(map(label.grown(2).contains, figure.contacts))
    for text in texts(figure):
        ends = (
            (text.x, text.y),
            (ink_of(text).right, text.y - text.size * 0.7),
        )
        assert any(all(map(label.grown(0.5).contains, ends)) for label in figure.labels), text
        assert text.size * 700 / figure.width >= smallest
        assert all(map(has_glyph, text.text)), text
