"""What Carom exports, and that each name is documented."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys
import typing
from functools import cached_property

import pytest

import carom
import carom_visualizer
from carom import Vec, geometry
from helpers import ROOT

EXPORTED = {
    name: getattr(module, name)
    for module in (carom, geometry, carom_visualizer)
    for name in module.__all__
}
RELEASED = """Arena Ball Block Blocks CaromError Finding Hit MovingBall Recorder Recording Rect
Rules Run Scene Trace Vec View World dumps geometry judge load load_recording loads save simulate
solver_file"""
ADDED = """Bounce Check FileSolver FullTrace Grid Mark Note Simulation SolverError SourceLine Stage
Tuning Drawing MarkStyle Markup Arrangement LabelBox"""


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith(("carom.", "carom_visualizer."))


def members():
    """Each public class, function, method and property, with its docstring."""
    for name, thing in EXPORTED.items():
        if inspect.isfunction(thing):
            yield name, thing, thing.__doc__
        elif inspect.isclass(thing) and is_ours(thing):
            yield name, thing, written_docstring(thing)
            for key in dir(thing):
                member = inspect.getattr_static(thing, key)
                function = unwrapped(member)
                if key[0] != "_" and inspect.isfunction(function) and is_ours(function):
                    yield f"{name}.{key}", function, function.__doc__ or inspect.getdoc(member)


def written_docstring(kind):
    """Not `__doc__`: a dataclass or a named tuple makes one up."""
    return ast.get_docstring(ast.parse(inspect.getsource(kind)).body[0])


def unwrapped(member):
    if isinstance(member, property):
        return member.fget
    return (
        member.func if isinstance(member, cached_property) else getattr(member, "__func__", member)
    )


def fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return getattr(kind, "_fields", None) or getattr(kind, "__struct_fields__", ())


def classes_in(hint):
    if inspect.isclass(hint) and is_ours(hint):
        yield hint
    for part in typing.get_args(hint):
        yield from classes_in(part)


PUBLIC = list(members())


def test_names_are_only_ever_added():
    assert set(carom.__all__) == {*RELEASED.split(), *ADDED.split()}


def test_the_manual_lists_every_public_method_and_property_and_no_other():
    table = (ROOT / "docs/python.md").read_text("utf-8").partition("## Methods and properties")[2]
    listed = {
        (EXPORTED[name], member)
        for classes, cell in re.findall(r"^\| (`.*?) \| (.*?) \|", table, re.MULTILINE)
        for name in re.findall(r"`(\w+)", classes)
        for member in re.findall(r"`(\w+)", cell)
    }
    documented = {
        f"{name}.{member}"
        for name, kind in EXPORTED.items()
        for base, member in listed
        if inspect.isclass(kind) and issubclass(kind, base)
    }
    assert {name for name, _, _ in PUBLIC if "." in name} == documented


def test_every_type_that_is_returned_or_held_in_a_record_is_exported():
    found = set()
    for _, thing, _ in PUBLIC:
        hints = typing.get_type_hints(thing)
        for key in fields(thing) if inspect.isclass(thing) else ["return"]:
            found.update(classes_in(hints[key]))
    assert {carom.Simulation, carom.Grid, carom.Mark} <= found
    assert found - set(EXPORTED.values()) == set()


def test_every_name_has_a_docstring_that_names_its_arguments():
    lacking = {}
    for name, thing, text in PUBLIC:
        wanted = fields(thing) if inspect.isclass(thing) else inspect.signature(thing).parameters
        prose = (text or "").partition(">>>")[0]
        missing = set(wanted) - {"self", *re.findall(r"\w+", prose)}
        if missing or not prose:
            lacking[name] = missing
    assert lacking == {}


def test_importing_carom_loads_no_solver_referee_or_worker():
    code = "import sys, carom; print(*{m.split('.')[1] for m in sys.modules if 'carom.' in m})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) <= {"errors", "geometry", "limits", "names", "scene"}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (lambda: (1, 2) + Vec(3, 5), (4, 7)),
        (lambda: (1, 2) - Vec(3, 5), (-2, -3)),
        (lambda: [1, 2] - Vec(3, 5), (-2, -3)),
        (lambda: Vec(3, 5) + [1, 2], (4, 7)),
        (lambda: 2 * Vec(3, 5), (6, 10)),
        (lambda: sum([Vec(1, 2), (10, 10), Vec(3, 5)]), (14, 17)),
    ],
)
def test_arithmetic_with_a_pair_gives_a_vec(result, expected):
    assert (type(result()), result()) == (Vec, expected)


@pytest.mark.parametrize("other", [(), (1,), (1, 2, 3), ("a", "b"), ((0, 0), (1, 1))])
def test_a_tuple_that_is_no_pair_of_numbers_still_concatenates(other):
    assert other + Vec(3, 5) == (*other, 3, 5)


def test_adding_in_place_moves_a_pair_and_extends_a_list():
    pair, numbers = (1, 2), [1, 2]
    pair += Vec(3, 5)
    numbers += Vec(3, 5)
    assert (pair, numbers) == ((4, 7), [1, 2, 3, 5])
    with pytest.raises(TypeError):
        1 + Vec(3, 5)


def test_equal_findings_hash_alike():
    scene = carom.Scene((carom.Ball(0, 0, 0, 50, 8, 8),), (carom.Block("bat", -40, 20, 80, 5),))
    first, again = (carom.judge(carom.simulate(scene, "min-overlap", 3))[0] for _ in range(2))
    assert len({first, again, dataclasses.replace(first, blocks=["other"])}) == 2
    assert first.blocks == ["bat"]
    assert first.key_frame == 1
