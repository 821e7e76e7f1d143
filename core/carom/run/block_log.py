"""A game's lists of blocks, frame by frame, turned into each block's history."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from carom import limits
from carom.run.block_history import BlockHistory
from carom.run.block_identity import BlockIdentity
from carom.run.block_matching import Step
from carom.run.hidden_blocks import HiddenBlocks
from carom.scene import Block
from carom.scene.checks import check_count
from carom.scene.index import BlockIndex


class BlockLog:
    def __init__(self) -> None:
        self.history = BlockHistory(extrapolates=False)
        self.marks_removals = False
        """The log has said of some block that no ball took it."""
        self.identity = BlockIdentity(self._last_step)
        self.hidden = HiddenBlocks(self._last_step, self._known_blocks)
        self._first_seen: dict[str, Block] = {}
        self._live: dict[bool, dict[str, Block]] = {False: {}, True: {}}
        self._is_paddle: dict[str, bool] = {}
        """For each id, whether it came in the list of paddles."""
        self._moved_ids: set[str] = set()
        self._new_run = False
        self._index = (0, 0), BlockIndex([])

    @property
    def ids_are_places(self) -> bool:
        """The ids proved to be places in a list, so blocks are known by their rects."""
        return self.identity.ids_are_places

    @property
    def slides_without_ids(self) -> bool:
        """Blocks with no ids moved, and each was matched to one in the frame before."""
        return self.identity.slides_without_ids

    def start_new_run(self) -> None:
        """The next frame's blocks replace these, and none counts as damaged."""
        self._new_run = True

    def add_frame(
        self,
        frame: int,
        blocks: Iterable[Block] | None,
        paddles: Iterable[Block] | None,
        removed: Collection[str] = (),
    ) -> None:
        """Lists that are None stay as they were. A block that was logged with no id has id ""."""
        if removed:
            self.marks_removals = True
            removed = self.identity.names_of(removed)
        if blocks is not None:
            if self._new_run or frame == 0:
                self.identity.start_afresh()
            now = self.identity.follow(list(blocks))
            self.hidden.take_out(self._live[False], now)
            self._update(frame, False, now, removed)
        elif removed:
            left = {name: b for name, b in self._live[False].items() if name not in removed}
            self._update(frame, False, left, removed)
        if paddles is not None:
            self._update(frame, True, {block.id: block for block in paddles}, removed)
        self._new_run = False

    def restore(self, block: Block, moves: bool) -> None:
        """Take in a block whose history is known already, as it was first seen."""
        self._first_seen[block.id] = block
        if moves:
            self._moved_ids.add(block.id)

    def index(self) -> BlockIndex:
        """Every block that ever stands, as it was first seen. Paddles come last."""
        if self._index[0] != (size := (len(self._first_seen), len(self._moved_ids))):
            blocks = sorted(self._first_seen.values(), key=lambda block: block.paddle)
            self._index = size, BlockIndex(blocks, self._moved_ids)
        return self._index[1]

    def own_id(self, name: str, paddle: bool) -> str:
        """Games number their bricks and their paddles apart, so both may have a 0."""
        if self._is_paddle.setdefault(name, paddle) == paddle:
            return name
        return f"paddle {name}" if paddle else f"block {name}"

    def _update(
        self, frame: int, paddles: bool, now: dict[str, Block], removed: Collection[str]
    ) -> None:
        before, history = self._live[paddles], self.history
        for key, block in now.items():
            old = before.get(key)
            if old is block:
                continue
            if old is not None and old.x == block.x and replace(old, id=block.id) == block:
                continue
            name = key if self._is_paddle.get(key) is paddles else self.own_id(key, paddles)
            if block.id != name:
                block = replace(block, id=name)
            if name not in self._first_seen:
                self._first_seen[name] = block
                check_count("blocks", len(self._first_seen), limits.BLOCKS)
                if frame == 0:
                    continue
                history.record(0, name, None)
            elif name not in self._moved_ids and _has_moved(self._first_seen[name], block):
                self._moved_ids.add(name)
            if old is None and frame and not paddles:
                history.added[frame] = history.added.get(frame, 0) + 1
            is_damaged = old is not None and (block.health or 0) < (old.health or 0)
            history.record(frame, name, block, is_damaged and not self._new_run)
        if before.keys() != now.keys():
            harmless = frame == 0 or self._new_run
            for key in [key for key in before if key not in now]:
                broke = not (harmless or paddles or key in removed or before[key].paddle)
                history.record(frame, self.own_id(key, paddles), None, damage=broke)
        self._live[paddles] = now

    def _last_step(self, key: str) -> Step:
        name = f"block {key}" if self._is_paddle.get(key) else key
        if name not in self._moved_ids:
            return 0.0, 0.0
        return self.history.tracks[name].last_step(self._first_seen[name])

    def _known_blocks(self) -> list[Block]:
        live = (block for blocks in self._live.values() for block in blocks.values())
        return [*self._first_seen.values(), *live]


def _has_moved(before: Block, now: Block) -> bool:
    return before.rect != now.rect or before.outline != now.outline
