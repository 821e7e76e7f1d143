"""A game's lists of blocks, frame by frame, turned into each block's history."""

from collections.abc import Collection, Iterable

from carom import limits
from carom.run.history import History
from carom.scene import Block
from carom.scene.checks import check_count
from carom.scene.index import BlockIndex


class BlockLog:
    def __init__(self) -> None:
        self.history = History(extrapolates=False)
        self.marks_removals = False
        """The log has said of some block that no ball took it."""
        self.ids_are_places = False
        """The ids proved to be places in a list, so blocks are known by their rects."""
        self.slides_without_ids = False
        """Blocks with no ids moved, and each was matched to the nearest in the frame before."""
        self._first_seen: dict[str, Block] = {}
        self._latest: dict[str, Block] = {}
        self._live: dict[bool, dict[str, Block]] = {False: {}, True: {}}
        self._roaming: set[str] = set()
        self._index = (0, 0), BlockIndex([])

    def add_frame(
        self,
        frame: int,
        blocks: Iterable[Block] | None,
        paddles: Iterable[Block] | None,
        removed: Collection[str] = (),
    ) -> None:
        """Lists that are None stay as they were."""
        self.marks_removals |= bool(removed)
        if blocks is None and removed:
            blocks = [block for block in self._live[False].values() if block.id not in removed]
        if blocks is not None:
            self._update(frame, False, blocks, removed)
        if paddles is not None:
            self._update(frame, True, paddles, removed)

    def index(self) -> BlockIndex:
        """Every block that ever stands, as it was first seen. Paddles come last."""
        if self._index[0] != (size := (len(self._first_seen), len(self._roaming))):
            blocks = sorted(self._first_seen.values(), key=lambda block: block.paddle)
            self._index = size, BlockIndex(blocks, self._roaming)
        return self._index[1]

    def _update(
        self, frame: int, paddles: bool, blocks: Iterable[Block], removed: Collection[str]
    ) -> None:
        before, now = self._live[paddles], {block.id: block for block in blocks}
        for name, block in now.items():
            old = before.get(name)
            if old is block or old == block:
                continue
            latest = self._latest.get(name)
            self._latest[name] = block
            if latest is None:
                self._first_seen[name] = block
                check_count("blocks", len(self._first_seen), limits.BLOCKS)
                if frame == 0:
                    continue
                self.history.record(0, name, None)
            elif name not in self._roaming and latest.rect != block.rect:
                self._roaming.add(name)
            if old is None and frame and not paddles:
                self.history.added[frame] = self.history.added.get(frame, 0) + 1
            hurt = old is not None and (block.health or 0) < (old.health or 0)
            self.history.record(frame, name, block, damage=hurt)
        if before.keys() != now.keys():
            for name in [name for name in before if name not in now]:
                broke = frame > 0 and not (paddles or name in removed or before[name].paddle)
                self.history.record(frame, name, None, damage=broke)
        self._live[paddles] = now
