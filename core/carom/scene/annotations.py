"""A scene's notes and markup together: all that its author adds, and that no frame depends on."""

import dataclasses
from typing import TypeVar

from carom.scene.markup import Drawing
from carom.scene.model import Scene, replace_unchecked
from carom.scene.parts import Note

_Scoped = TypeVar("_Scoped", Note, Drawing)


def has_same_annotations(a: Scene, b: Scene) -> bool:
    return (a.notes, a.markup) == (b.notes, b.markup)


def with_annotations(scene: Scene, of: Scene, later_by: int = 0) -> Scene:
    """`scene` begins so many frames later than `of`. What was before then goes to its frame 0."""

    def moved(items: tuple[_Scoped, ...]) -> tuple[_Scoped, ...]:
        return tuple(
            dataclasses.replace(item, frame=max(0, item.frame - later_by)) if item.frame else item
            for item in items
        )

    notes, markup = of.notes, of.markup
    if later_by:
        pauses = markup.pause_at and tuple(n - later_by for n in markup.pause_at if n >= later_by)
        notes = moved(notes)
        markup = dataclasses.replace(markup, drawings=moved(markup.drawings), pause_at=pauses)
    if (notes, markup) == (scene.notes, scene.markup):
        return scene
    return replace_unchecked(scene, notes=notes, markup=markup)
