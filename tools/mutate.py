"""Weaken the referee one condition at a time, and list the changes that no test notices.

Each operand of an `and` or `or` is dropped, each `if` is made false, each rule is taken out of its
table, and each tolerance is halved and doubled. Arguments pick files by part of their path.
"""

import ast
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PARTS = ("tolerances", "referee/rules/", "referee/turns", "referee/contacts", "referee/tracking")
# The quickest first, since a run stops at its first failure.
TESTS = ("rules", "verdicts", "tolerances", "causes", "recordings", "cases", "kinds")
TESTS_OF_LOGS = ("motion", "house_rules")
_SECONDS = 120
_BYTES = 3 << 30


class Mutant(NamedTuple):
    file: Path
    line: int
    change: str
    source: str


def mutants(file: Path) -> Iterator[Mutant]:
    text = file.read_text("utf-8")
    for place, node in enumerate(ast.walk(ast.parse(text))):
        for choice in range(_choices(node, file)):
            tree = ast.parse(text)
            target = list(ast.walk(tree))[place]
            line, change = _mutate(target, choice)
            yield Mutant(file.relative_to(ROOT / "core"), line, change, ast.unparse(tree))


def _choices(node: ast.AST, file: Path) -> int:
    if isinstance(node, ast.BoolOp):
        return len(node.values)
    if isinstance(node, ast.If):
        return not isinstance(node.test, ast.BoolOp)
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.keyword) and file.stem == "precedence":
        return len(node.value.elts) if isinstance(node.value, ast.Tuple) else 0
    return 2 * (isinstance(node, ast.AnnAssign) and file.stem == "tolerances")


def _mutate(node: ast.AST, choice: int) -> tuple[int, str]:
    if isinstance(node, ast.BoolOp):
        dropped = node.values[choice]
        node.values[choice] = ast.Constant(isinstance(node.op, ast.And))
        return dropped.lineno, f"without `{ast.unparse(dropped)}`"
    if isinstance(node, ast.If):
        test, node.test = node.test, ast.Constant(False)
        return test.lineno, f"never `{ast.unparse(test)}`"
    assert isinstance(node, ast.Assign | ast.AnnAssign | ast.keyword)
    if isinstance(node.value, ast.Tuple):
        dropped = node.value.elts.pop(choice)
        return dropped.lineno, f"without `{ast.unparse(dropped)}`"
    assert isinstance(node, ast.AnnAssign)
    assert isinstance(node.target, ast.Name)
    assert node.value
    value = eval(ast.unparse(node.value))
    node.value = ast.Constant(type(value)(value * (0.5, 2)[choice]))
    return node.lineno, f"{node.target.id} = {node.value.value}"


def survives(mutant: Mutant) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "core/carom", Path(folder, "carom"))
        Path(folder, mutant.file).write_text(mutant.source, "utf-8")
        names = TESTS if "referee" in mutant.file.parts else TESTS + TESTS_OF_LOGS
        files = [f"tests/referee/test_{name}.py" for name in names]
        command = [sys.executable, "-m", "pytest", "-xq", "-p", "no:cacheprovider", *files]
        try:
            environment = os.environ | {"PYTHONPATH": folder}
            ran = subprocess.run(
                command, cwd=ROOT, env=environment, capture_output=True, timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            return False
        return ran.returncode == 0


def main(parts: list[str]) -> int:
    # A weakened loop may never end, and fill the memory. The tests inherit this limit.
    resource.setrlimit(resource.RLIMIT_AS, (_BYTES, _BYTES))
    files = sorted((ROOT / "core/carom").rglob("*.py"))
    chosen = [file for file in files if any(part in file.as_posix() for part in parts or PARTS)]
    every = [mutant for file in chosen for mutant in mutants(file)]
    survivors = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for mutant, survived in zip(every, pool.map(survives, every), strict=True):
            if survived:
                survivors += 1
                print(f"{mutant.file}:{mutant.line}: {mutant.change[:110]}", flush=True)
    print(f"{len(every) - survivors} of {len(every)} changes were noticed.")
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
