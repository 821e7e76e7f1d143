"""Cut the frames that a figure needs out of a recording, with what the referee found in them."""

import dataclasses
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

import msgspec
import numpy as np

from carom.referee.findings import Finding
from carom.run.excerpt import (
    FLAGS,
    BallState,
    BlockStory,
    Change,
    Excerpt,
    KeptFinding,
    KeptMotion,
    KeptRules,
)
from carom.run.measured import find_test_shots
from carom.run.recording import Recording, as_learnt
from carom.scene import Block

_BEFORE, _AFTER = 160, 300
"""Frames. A figure's trail, its story and its path ahead reach no further."""
_MOST_ABSENT_BLOCKS = 2000


def frames_to_keep(
    run: Recording,
    findings: Sequence[Finding],
    shown: Collection[int],
    wanted: Collection[int],
    most_states: int,
) -> range:
    """Pick the frames about those `shown`, and about those `wanted` if there is room for them.

    Each ball in a frame is a state, and so is each change of a block. Past `most_states`, fewer
    frames are taken on either side.
    """
    changes = [frame for track in run.history.tracks.values() for frame in track.frames]
    counts = np.bincount(np.array(changes, dtype=np.int64), minlength=run.last_frame + 1)
    states = np.cumsum(counts + run.states.shape[1])
    first, last = _about(run, findings, {*shown, *wanted})
    if states[last] - states[first] > most_states:
        first, last = _about(run, findings, shown)
    start, end = max(first, min(shown) - 1), min(last, max(shown) + 1)
    while states[last] - states[first] > most_states and (first, last) != (start, end):
        first, last = start - (start - first) * 3 // 4, end + (last - end) * 3 // 4
    return range(first, last + 1)


def _about(run: Recording, findings: Sequence[Finding], frames: Collection[int]) -> tuple[int, int]:
    """Take in the findings at both ends, but no more test shots than those."""
    first, last = max(run.first_frame, min(frames)), min(run.last_frame, max(frames))
    starts = [run.first_frame, *find_test_shots(run.events), run.last_frame + 1]
    least, most = max(n for n in starts if n <= first), min(n for n in starts if n > last) - 1
    placed = [found for found in findings if found.point]
    first = min([first, *(f.frame for f in placed if f.frame <= first <= f.last_frame)])
    ends = (f.last_frame for f in placed if f.frame <= last <= f.last_frame)
    return max(least, first - _BEFORE), min(most, max([last + _AFTER, *ends]))


def cut_excerpt(run: Recording, findings: Sequence[Finding], frames: range) -> Excerpt:
    """Keep the balls, the blocks and the findings of these frames, and nothing else of the log."""
    rules, measured = run.house_rules, run.house_rules.measured
    if measured:  # these sentences are about the whole run, and may name the game's variables
        untested = "a part of the game, which its recording names" * bool(measured.untested)
        measured = msgspec.structs.replace(measured, tested="", untested=untested)
    return Excerpt(
        frames.start,
        _balls(run, slice(frames.start, frames.stop)),
        run.motion.paces[frames.start : frames.stop].tolist(),
        list(_blocks(run, frames)),
        {frame: list(names) for frame, names in run.history.damaged.items() if frame in frames[1:]},
        {frame: aim for frame, aim in find_test_shots(run.events).items() if frame in frames},
        [
            (frame, ball, why)
            for (frame, ball), why in rules.excused_turns.items()
            if frame in frames
        ],
        KeptMotion(*(getattr(run.motion, name) for name in KeptMotion.__struct_fields__)),
        KeptRules(*(getattr(rules, name) for name in KeptRules.__struct_fields__)),
        measured,
        list(_findings(findings, frames)),
    )


def _balls(run: Recording, frames: slice) -> list[list[BallState | None]]:
    learnt = as_learnt(run)
    known = vars(learnt.log) | learnt._asdict() | vars(run.motion)
    flags = np.sum([known[name][frames] * (1 << place) for place, name in enumerate(FLAGS)], axis=0)
    numbers = np.concatenate([run.states[frames], learnt.log.sizes[frames]], axis=2)
    numbers[..., 2:4] = np.nan_to_num(numbers[..., 2:4])
    in_play = np.isfinite(numbers).all(axis=2)
    return [
        [
            BallState(x, y, vx, vy, width, height, bits) if plays else None
            for (x, y, vx, vy, width, height), bits, plays in zip(*frame, strict=True)
        ]
        for frame in zip(numbers.tolist(), flags.tolist(), in_play.tolist(), strict=True)
    ]


def _blocks(run: Recording, frames: range) -> Iterator[BlockStory]:
    """Those that do not stand in these frames count too, since a broken one may still be solid."""
    index = run.parts[0]
    movable, stories, absent = set(index.movable), {}, {}
    for number, block in enumerate(index.blocks):
        changes = tuple(_changes(run, block, frames))
        stories[number] = BlockStory(block, changes, number in movable)
        if len(changes) == 1 and changes[0].rect is None and changes[0].frame <= frames.start:
            absent[number] = changes[0].frame
    for number in sorted(absent, key=absent.__getitem__)[:-_MOST_ABSENT_BLOCKS]:
        del stories[number]
    yield from stories.values()


def _changes(run: Recording, original: Block, frames: range) -> Iterator[Change]:
    """List the last one before, and then each as far as the frame after, which gives a velocity."""
    if (track := run.history.tracks.get(original.id)) is None:
        return
    start, stop = (bisect_right(track.frames, frame) for frame in (frames.start, frames.stop))
    before = original
    for frame in track.frames[max(0, start - 1) : stop]:
        if (block := track.at(frame, original)) is None:
            yield Change(frame, None)
            continue
        has_only_moved = before.replace(**block.rect._asdict()) == block
        yield Change(frame, block.rect, None if has_only_moved else block)
        before = block


def _findings(findings: Sequence[Finding], frames: range) -> Iterator[KeptFinding]:
    """Cut each to the steps that are kept. Remarks on the whole run have no place, and go."""
    first, last = frames.start + 1, frames.stop - 1
    for found in findings:
        has_place = found.point is not None or found.severity == "fault"
        if has_place and max(first, found.frame) <= min(last, found.last_frame):
            cut = dataclasses.replace(
                found,
                frame=max(first, found.frame),
                last_frame=min(last, found.last_frame),
                key_frame=max(frames.start, min(last, found.key_frame)),
            )
            yield KeptFinding(**vars(cut))
