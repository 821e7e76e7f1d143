"""A picture of one test shot, on the old code and on the patched code."""

import dataclasses

from carom import Finding, Run
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.figure.moment import Moment


class BeforeAndAfter(Picture):
    def __init__(self, before: Run, fault: Finding | None, after: Run, caption: str) -> None:
        """With no `fault`, it shows the last frame."""
        frame = fault.key_frame if fault else before.last_frame
        options = Options(frame=frame, caption=caption)
        super().__init__(before, options, findings=[fault] if fault else [], rivals=[after])
        self._kind = fault.kind if fault else ""

    def moment(
        self,
        run: Run,
        frame: int,
        stage: int | None = None,
        t: float | None = None,
        traced: bool = True,
    ) -> Moment:
        heading = f"Before\t{self._kind}" if run is self.run else "After\tno fault"
        return dataclasses.replace(super().moment(run, frame, stage, t, traced), heading=heading)
