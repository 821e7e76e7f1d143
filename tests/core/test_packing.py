"""A solver's file is packed with what it imports, and with nothing else."""

from pathlib import Path

import pytest

import carom
from carom.plugin.jobs import stop_workers
from carom.plugin.packing import pack_solver
from carom_visualizer.sources import open_source

MOVE = "def step(ball, blocks, trace):\n    ball.move()\n"


def pack(tmp_path, files, entry="mine.py"):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    scene = open_source("corner").scene
    return pack_solver(carom.solver_file(tmp_path / entry), scene, 5)


def test_only_what_it_imports_is_packed(tmp_path):
    files = {
        "mine.py": "import math, helper\n" + MOVE + "    from parts import late\n",
        "helper.py": "from numpy import linalg\nif __name__ == '__main__':\n    import secret\n",
        "parts/late.py": "",
    }
    packed, libraries = pack(tmp_path, files | {"secret.py": "KEY = 1"})
    assert (packed.files, packed.entry) == (files, "mine.py")
    assert libraries == ["math", "numpy", "numpy.linalg"]


def test_a_solver_in_a_package_runs_where_it_is_unpacked(tmp_path):
    files = {
        "game/__init__.py": "",
        "game/rules.py": "STEPS = 2\n",
        "game/physics/__init__.py": "",
        "game/physics/mine.py": "from ..rules import STEPS\n" + MOVE + "    ball.vx = STEPS\n",
    }
    packed, _ = pack(tmp_path / "home", files, "game/physics/mine.py")
    assert packed.files == files
    run = carom.simulate(open_source("corner").scene, packed.unpack(tmp_path / "away"), 2)
    assert run.ball_at(2).vx == 2


@pytest.mark.parametrize("path", ["'level.txt'", "__file__.replace('mine.py', 'level.txt')"])
def test_one_that_reads_a_data_file_is_refused(tmp_path, path):
    Path("level.txt").write_text("1")
    stop_workers()  # so that the next one starts in this folder
    with pytest.raises(carom.CaromError, match=r"more than its Python files.*line 1.*level\.txt"):
        pack(Path.cwd(), {"mine.py": f"open({path}).close()\n" + MOVE})


def test_one_that_raises_is_packed_all_the_same(tmp_path):
    packed, _ = pack(tmp_path, {"mine.py": MOVE + "    1 / 0\n"})
    assert list(packed.files) == ["mine.py"]
