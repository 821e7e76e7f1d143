"""Every default figure, 700 px wide, on sheets to look through.

python -m tools.contact_sheet FOLDER [--games FOLDER] [--only WORD,WORD] [--theme T]

There is one for each preset, and one for each sure fault of the gzipped logs in --games. Its
expected.json gives each log's name its "faults", each with a "frame" and the "kinds" allowed.
"""

import argparse
import gzip
import io
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

import carom
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture
from carom_visualizer.presets import presets
from carom_visualizer.shots import compose_shot

SIZE = (700, 394)
_COLUMNS, _ROWS, _TITLE = 3, 3, 16
_FRAME_SLACK = 12


def preset_pictures(**options: Any) -> Iterator[tuple[str, Picture]]:
    return ((name, compose_shot(name, **options)) for name in presets())


def _labels(folder: Path) -> Any:
    return json.loads((folder / "expected.json").read_text("utf-8"))


def games_with_faults(folder: Path) -> list[Path]:
    return [folder / name for name, labels in sorted(_labels(folder).items()) if labels["faults"]]


def sure_faults(file: Path) -> tuple[carom.Run, list[carom.Finding], list[carom.Finding]]:
    """A recording, all its findings, and the one for each fault that is listed as sure."""
    listed = _labels(file.parent)[file.name]["faults"]
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, file.stem)
        unpacked.write_bytes(gzip.decompress(file.read_bytes()))
        run = carom.load_recording(unpacked)
    findings = carom.judge(run)

    def nearest(entry: dict[str, Any]) -> carom.Finding:
        def gap(found: carom.Finding) -> int:
            return int(max(found.frame - entry["frame"], entry["frame"] - found.last_frame, 0))

        found = min((one for one in findings if one.kind in entry["kinds"]), key=gap)
        assert gap(found) <= _FRAME_SLACK, (file.name, entry)
        return found

    return run, findings, list(dict.fromkeys(map(nearest, listed)))


def fault_pictures(file: Path, **options: Any) -> Iterator[tuple[str, Picture]]:
    run, findings, faults = sure_faults(file)
    for fault in faults:
        chosen = Options(frame=fault.key_frame, ball=fault.ball, **options)
        name = f"{file.name.partition('.')[0]} {fault.key_frame}"
        yield name, Picture(run, chosen, findings=findings)


def write_sheets(pictures: Sequence[tuple[str, Picture]], folder: Path) -> None:
    (width, height), each = SIZE, _COLUMNS * _ROWS
    for start in range(0, len(pictures), each):
        some = pictures[start : start + each]
        rows = -(-len(some) // _COLUMNS)
        sheet = Image.new("RGB", ((width + 6) * _COLUMNS, (height + _TITLE) * rows), "#b8bcc4")
        for count, (name, picture) in enumerate(some):
            x, y = count % _COLUMNS * (width + 6), count // _COLUMNS * (height + _TITLE)
            sheet.paste(Image.open(io.BytesIO(picture.png())), (x, y + _TITLE))
            ImageDraw.Draw(sheet).text((x + 3, y + 2), name, "black")
        sheet.save(path := folder / f"sheet-{start // each + 1}.png")
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=Path)
    parser.add_argument("--only", default="")
    parser.add_argument("--theme", default="light")
    asked = parser.parse_args()
    pictures = list(preset_pictures(size=SIZE, theme=asked.theme))
    for file in games_with_faults(asked.games) if asked.games else ():
        pictures += fault_pictures(file, size=SIZE, theme=asked.theme)
    words = asked.only.split(",")
    asked.folder.mkdir(parents=True, exist_ok=True)
    write_sheets([one for one in pictures if any(word in one[0] for word in words)], asked.folder)


if __name__ == "__main__":
    main()
