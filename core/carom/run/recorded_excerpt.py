"""The run that a scene's excerpt holds."""

from typing import Any

import numpy as np
from msgspec import structs

from carom.errors import CaromError
from carom.run.excerpt import FLAGS, BlockStory, Excerpt, damaged, unpack
from carom.run.game_log import GameLog
from carom.run.house_rules import HouseRules, Learnt
from carom.run.measured import TEST_SHOT
from carom.run.motion import Motion
from carom.run.recording import Recording
from carom.scene import Scene
from carom.scene.model import replace_unchecked
from carom.scene.possible import require_block

_OUT_OF_PLAY = (*[np.nan] * 6, 0)


class RecordedExcerpt(Recording):
    """A recording that is read as its whole log was. Nothing is fitted, learnt or judged anew."""

    def __init__(self, scene: Scene) -> None:
        """A damaged excerpt raises `CaromError`."""
        super().__init__(replace_unchecked(scene, blocks=(), grid=None, excerpt=""))
        self._packed, excerpt = scene.excerpt, unpack(scene.excerpt)
        self.first_frame, self.measured = excerpt.first_frame, excerpt.measured
        self.events = {frame: TEST_SHOT + aim for frame, aim in excerpt.shots.items()}
        self._findings = [structs.asdict(finding) for finding in excerpt.findings]
        try:
            self._restore_blocks(excerpt.blocks)
        except CaromError as error:
            raise damaged(str(error)) from None
        self.hits = self.history.damaged = excerpt.damaged
        self._read_with(self._restore_steps(excerpt))
        self.changed_from = 0

    def _restore_blocks(self, stories: list[BlockStory]) -> None:
        for story in stories:
            block = story.block
            require_block(f"block {block.id!r:.40}", block)
            self.block_log.restore(block, story.moves)
            for change in story.changes:
                block = change.block or block
                if change.rect:
                    block = block.replace(**change.rect._asdict())
                    require_block(f"block {block.id!r:.40}", block)
                self.history.record(change.frame, story.block.id, block if change.rect else None)

    def _restore_steps(self, excerpt: Excerpt) -> Learnt:
        first, frames = self.first_frame, excerpt.last_frame + 1
        table = np.full((frames, len(excerpt.balls[0]), len(_OUT_OF_PLAY)), _OUT_OF_PLAY)
        table[first:] = [
            [structs.astuple(ball) if ball else _OUT_OF_PLAY for ball in balls]
            for balls in excerpt.balls
        ]
        bits = table[..., 6].astype(np.int16)
        flags = {name: bits & 1 << place != 0 for place, name in enumerate(FLAGS)}
        self._log = GameLog(
            self._settings,
            table[..., :2],
            table[..., 2:4],
            table[..., 4:6],
            flags.pop("is_round"),
            flags.pop("marked"),
            np.full(frames, np.nan),
            self.block_log,
            not excerpt.rules.speed_may_change,
            {},
            self.measured,
        )
        rules = HouseRules(
            self._settings.arena,
            excused_turns={(frame, ball): why for frame, ball, why in excerpt.excused_turns},
            measured=self.measured,
            **structs.asdict(excerpt.rules),
        )
        learnt = Learnt(rules, self._log, flags.pop("placed"), flags.pop("skipped"))
        paces = np.concatenate([np.ones(first), excerpt.paces])
        rest: dict[str, Any] = flags | structs.asdict(excerpt.motion)
        self.motion = Motion(self._log.velocities, paces, **rest)
        return learnt

    def _kept_findings(self) -> list[dict[str, Any]]:
        return self._findings

    def _excerpt(self) -> str:
        return self._packed
