"""Many games break a brick by moving it off the screen. Tell those from bricks that move."""

from collections.abc import Callable, Iterable

from carom.geometry import Rect
from carom.run.block_matching import Step
from carom.scene import Block

_MARGIN = 0.25  # with no arena: how far beyond all blocks the screen may reach, in their extent


class HiddenBlocks:
    def __init__(
        self, last_step: Callable[[str], Step], known_blocks: Callable[[], Iterable[Block]]
    ) -> None:
        self.arena: Rect | None = None
        self._last_step = last_step
        self._known_blocks = known_blocks
        self._hidden: dict[str, Block] = {}
        self._guess: Rect | None = None

    def take_out(self, before: dict[str, Block], now: dict[str, Block]) -> None:
        """Remove from `now` the blocks that are hidden. `before` has those that stood."""
        self._guess, hidden = None, {}
        went = {(b.width, b.height) for b in map(before.__getitem__, before.keys() - now.keys())}
        for name, block in now.items():
            old = before.get(name)
            if old is block:
                continue
            if old is not None:
                jumped = abs(block.x - old.x) > old.width or abs(block.y - old.y) > old.height
                hides = jumped and self._was_hidden(name, old, block)
            elif name in self._hidden:
                hides = self._hidden[name] == block or self._is_off_screen(block)
            else:
                # With no ids, the hidden brick looks like a new one.
                replaces = not block.id and (block.width, block.height) in went
                hides = replaces and self._is_off_screen(block)
            if hides:
                hidden[name] = block
        for name in hidden:
            del now[name]
        self._hidden = hidden

    def _was_hidden(self, name: str, old: Block, block: Block) -> bool:
        if block.paddle or not self._is_off_screen(block) or self._is_off_screen(old):
            return False
        dx, dy = self._last_step(name)
        jump_x, jump_y = block.x - old.x, block.y - old.y
        if abs(jump_x - dx) <= old.width and abs(jump_y - dy) <= old.height and (dx or dy):
            return False  # it moved off the screen by steps
        # A brick that wraps round jumps straight back from the edge.
        went_back = dx * jump_x + dy * jump_y < 0 and not (jump_x and jump_y)
        return not (went_back and self._is_at_edge(old, dx, dy))

    def _is_at_edge(self, block: Block, dx: float, dy: float) -> bool:
        """Is it at the edge that it heads for? With no arena, is it ahead of all the others?"""
        others = (point for other in self._known_blocks() for point in other.rect.corners())
        edges = self.arena or Rect.around(*others)
        x, y = block.x + dx, block.y + dy
        return bool(
            (dx and not edges.left < x < edges.right - block.width)
            or (dy and not edges.top < y < edges.bottom - block.height)
        )

    def _is_off_screen(self, block: Block) -> bool:
        screen = self._screen()
        return (
            block.right <= screen.left
            or block.left >= screen.right
            or block.bottom <= screen.top
            or block.top >= screen.bottom
        )

    def _screen(self) -> Rect:
        if self.arena:
            return self.arena
        if self._guess is None:
            # The origin is the screen's corner if nothing lies before it, and else its centre.
            corners = [point for block in self._known_blocks() for point in block.rect.corners()]
            seen = Rect.around((0.0, 0.0), *corners)
            margin = _MARGIN * max(seen.width, seen.height)
            far = (seen.right + margin, seen.bottom + margin)
            from_corner = seen.left == 0 and seen.top == 0
            self._guess = Rect.around((0.0, 0.0), far) if from_corner else seen.grown(margin)
        return self._guess
