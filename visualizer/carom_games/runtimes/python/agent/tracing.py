"""List the game's lines as they run in one frame, with their values and the ball after each."""

from __future__ import annotations

import linecache
import re
import sys
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from .own_code import is_own, own_frames
from .statements import Statement, statements_of
from .values.fields import SHAPES, is_number, is_object, is_record, is_rect, parts, shape_number
from .values.in_scope import list_numbers
from .values.row_names import name_rows
from .values.tables import finite
from .values.variables import Variables

MOST_LINES = 30_000
_MOST_LOCALS = 30
_MOST_IDLE = 6
_SHORTEST_SECRET = 4
_MOST_RUNS = 200
"""Of one line in one frame. Listing a loop over every particle would take seconds."""
_MISSING = object()
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_QUOTED_WORD = re.compile(r"""['"]([A-Za-z_ -]{1,12})['"]""")
_FIRST_NAME = re.compile(r"\w*")


def brief(value: Any, depth: int = 0) -> str:
    """Empty for what tells nothing about a bounce, such as a module or a picture."""
    try:
        return _brief(value, depth)
    except Exception:  # an object that is half made; the error would be raised in the game
        return ""


def _brief(value: Any, depth: int) -> str:
    kind = type(value)
    if kind is int or kind is bool or value is None:
        return str(value)
    if kind is float or is_number(value):
        return f"{float(value):.6g}"
    if kind is str:
        return repr(value[:20])
    shape = shape_number(value)
    if shape is not None:
        return "at ({:.6g}, {:.6g})".format(*SHAPES[shape].read(value)[:2])
    if is_rect(value):
        return "Rect({:.6g}, {:.6g}, {:.6g}, {:.6g})".format(*value)
    if is_record(value) and depth < 2:
        return "(" + ", ".join(brief(item, depth + 1) or "…" for item in value) + ")"
    if kind in (list, tuple, set):
        return f"{len(value)} item{'s' * (len(value) != 1)}"
    if is_object(value) and not depth and not callable(value):
        inside = {step.strip(".[]'"): item for step, item in parts(value)}
        if "rect" in inside:
            return brief(inside["rect"], 1)
        if "x" in inside and "y" in inside:
            return f"at ({brief(inside['x'], 1)}, {brief(inside['y'], 1)})"
        return next((brief(item, 1) for item in inside.values() if is_rect(item)), "")
    return ""


def _hide_texts(shown: str, code: CodeType) -> str:
    """Leave out each string that is not a plain word of the source. It may have been typed."""
    if "'" not in shown and '"' not in shown:
        return shown
    known = _quoted_words(code.co_filename)
    return _QUOTED.sub(lambda text: text[0] if text[0][1:-1] in known else "'…'", shown)


@lru_cache(maxsize=None)
def _quoted_words(file: str) -> set[str]:
    return {"", *_QUOTED_WORD.findall("".join(linecache.getlines(file)))}


def _numbers(value: Any) -> list[float]:
    try:
        items = [value] if is_number(value) else value if is_record(value) else []
        return [finite(item) or 0.0 for item in items if is_number(item)]
    except Exception:
        return []


@lru_cache(maxsize=None)
def _compiled(text: str) -> CodeType:
    return compile(text, "<value>", "eval")


def _evaluate(text: str, frame: FrameType, variables: Any) -> Any:
    try:
        return eval(_compiled(text), frame.f_globals, variables)
    except Exception:
        return _MISSING


class _Running:
    """A statement that has begun."""

    __slots__ = ("before", "depth", "frame", "has_called", "is_listed", "reads", "statement")

    def __init__(self, frame: FrameType, statement: Statement, depth: int) -> None:
        self.frame, self.statement, self.depth = frame, statement, depth
        self.has_called = self.is_listed = False

    def read_values(self) -> None:
        frame, statement, variables = self.frame, self.statement, self.frame.f_locals
        self.reads = {text: brief(_evaluate(text, frame, variables)) for text in statement.reads}
        self.before = {
            text: _numbers(_evaluate(text, frame, variables)) for text in statement.assigns
        }
        self.is_listed = True


def _names_in_callers(name: str, frame: FrameType, callers: list[_Running]) -> list[str]:
    """Write a variable as each caller would: `self.dy` is `ball.dy` to `ball.bounce()`."""
    names = []
    for caller in reversed(callers):
        root, outer = _FIRST_NAME.findall(name)[0], caller.frame
        holder, variables = _evaluate(root, frame, frame.f_locals), outer.f_locals
        # Equal numbers may be one object, so only a global's own name can stand for one.
        texts = (root,) if is_number(holder) else (*caller.statement.reads, root)
        same = next((text for text in texts if _evaluate(text, outer, variables) is holder), None)
        if same is None or holder is _MISSING:
            break
        name, frame = same + name[len(root) :], outer
        names.append(name)
    return names


class Tracer:
    def __init__(self, variables: Variables, wanted: dict[str, Any], typed: set[str]) -> None:
        """`wanted` is the protocol's `Tracing`. `typed` has the player's answers."""
        self._typed = {answer for answer in typed if len(answer) >= _SHORTEST_SECRET}
        self._variables, self._wanted = variables, wanted
        self._lines: list[dict[str, Any]] = []
        self._stack: list[_Running] = []
        self._idle: dict[int, int] = {}
        self._last: dict[str, Any] = {}
        self._runs: dict[int, int] = {}
        self._scopes: dict[int, dict[str, Any]] = {}
        self._row_names: dict[str, list[str]] = {}
        self._unlisted: dict[tuple[int, int], _Running] = {}
        """By depth and line, the latest run of each line that was left out."""

    def start(self) -> None:
        self._changed("ball")
        self._changed("block")
        self._row_names = name_rows(self._variables, self._wanted["block_tables"])
        for depth, frame in enumerate(reversed(own_frames(sys._getframe()))):
            frame.f_trace = self._on_event
            self._begin(frame, statements_of(frame.f_code.co_filename).get(frame.f_lineno), depth)
            self._stack[-1].has_called = True
        sys.settrace(self._on_call)

    def stop(self) -> dict[str, Any]:
        """Give the fields of the protocol's `Trace`."""
        sys.settrace(None)
        if self._stack:
            self._note(self._stack[-1], False)
        for running in self._stack:
            running.frame.f_trace = None
        for line, scope in ((self._lines[at], own) for at, own in self._scopes.items()):
            line["scope"] = scope
        return {"lines": self._lines, "row_names": self._row_names}

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        is_comprehension = code.co_name.endswith(("comp>", "expr>"))
        if is_comprehension or not is_own(code.co_filename) or len(self._lines) >= MOST_LINES:
            return None
        if self._stack and not self._stack[-1].has_called:
            self._note(self._stack[-1], False)
            self._stack[-1].has_called = True
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        stack = self._stack
        running = stack[-1] if stack and stack[-1].frame is frame else None
        if event == "line":
            statement = statements_of(frame.f_code.co_filename).get(frame.f_lineno)
            if running and running.statement is statement:
                return self._on_event  # another line of the same statement
            if running:
                self._note(stack.pop(), True)
            self._begin(frame, statement, len(stack))
        elif event == "return" and running:
            self._note(stack.pop(), True, argument)
        return self._on_event

    def _begin(self, frame: FrameType, statement: Statement | None, depth: int) -> None:
        """A line that has run very often to no effect is listed only if it leads to another."""
        running = _Running(frame, statement or Statement(frame.f_lineno), depth)
        runs = self._runs[id(statement)] = self._runs.get(id(statement), 0) + 1
        is_a_test_that_acts = statement and statement.kind == "test" and statement.assigns
        if (runs <= _MOST_RUNS or is_a_test_that_acts) and len(self._lines) < MOST_LINES:
            for caller in self._stack:
                if not caller.is_listed:
                    self._list_guards(caller)
                    self._read(caller)
                    self._note(caller, False)
            self._list_guards(running)
            self._read(running)
        self._stack.append(running)

    def _read(self, running: _Running) -> None:
        """Read the values of the line that will be listed next."""
        running.read_values()
        tests = self._wanted.get("inspects", {}).get(str(len(self._lines)))
        if tests is not None:
            frame, statement = running.frame, running.statement
            statements = statements_of(frame.f_code.co_filename)
            around = [statement, *(statements[line] for line in statement.guards)]
            numbers, boxes = list_numbers(frame, [n for s in around for n in s.reads + s.assigns])
            results = (_evaluate(f"bool({test}\n)", frame, frame.f_locals) for test in tests)
            passed = [result is True for result in results]
            self._scopes[len(self._lines)] = {"numbers": numbers, "boxes": boxes, "tests": passed}

    def _list_guards(self, running: _Running) -> None:
        for line in running.statement.guards if self._unlisted else ():
            guard = self._unlisted.pop((running.depth, line), None)
            if guard and guard.frame is running.frame:
                self._read(guard)
                self._note(guard, True)

    def _note(self, running: _Running, has_ended: bool, returned: Any = None) -> None:
        """A line that calls the game's own code is noted before the call, and after it."""
        if not running.is_listed:
            self._unlisted[running.depth, running.statement.line] = running
            return
        frame, statement = running.frame, running.statement
        values, variables = dict(running.reads), frame.f_locals
        assigned: dict[str, dict[str, Any]] = {}
        for text in statement.assigns if has_ended else ():
            value = _evaluate(text, frame, variables)
            was, is_part = running.before[text], not text.isidentifier()
            old = values.get(text) or (brief(was[0]) if len(was) == 1 and is_part else "")
            new = brief(value)
            values[text] = f"{old} -> {new}" if old and old != new else new
            assigned[text] = {"before": was, "after": _numbers(value)}
        if returned is not None:
            values["returns"] = brief(returned)
        others = {}
        if self._wanted.get("in_full") and variables is not frame.f_globals:
            others = {n: brief(v) for n, v in list(variables.items())[:_MOST_LOCALS]}
        may_break = has_ended and statement.may_change_objects
        may_move = may_break or bool(assigned) or returned is not None or statement.kind != "test"
        if may_move:
            self._variables.refresh()
        shown = {name: text for name, text in values.items() if text}
        if not self._wanted.get("in_full"):
            shown = {
                name: "…" if text in self._typed else _hide_texts(text, frame.f_code)
                for name, text in shown.items()
            }
        ball_rows = self._changed("ball") if may_move else {}
        if ball_rows:
            self._runs[id(statement)] = 0
            for text, change in assigned.items():
                callers = self._stack[: running.depth]
                change["names_in_callers"] = _names_in_callers(text, frame, callers)
        self._lines.append(
            {
                "file": frame.f_code.co_filename,
                "number": statement.line,
                "function": frame.f_code.co_name,
                "depth": running.depth,
                "is_resumed": has_ended and running.has_called,
                "values": shown,
                "false_names": [name for name, text in shown.items() if text == "False"],
                "others": {n: text for n, text in others.items() if text and n not in values},
                "assigned": assigned,
                "has_returned": returned is not None,
                "ball_rows": ball_rows,
                "changes_blocks": may_break and self._breaks_blocks(statement),
            }
        )

    def _breaks_blocks(self, statement: Statement) -> bool:
        """A line in a loop over the bricks would have them all read again for each one."""
        idle = self._idle.get(id(statement), 0)
        breaks = idle < _MOST_IDLE and bool(self._changed("block"))
        self._idle[id(statement)] = 0 if breaks else idle + 1
        return breaks

    def _changed(self, role: str) -> dict[str, Any]:
        variables, changed = self._variables, {}
        for key in self._wanted[f"{role}_tables"]:
            table = variables.tables.get(key)
            if table:
                table.update(variables.scopes)
                if self._last.get(role + key) is not table.rows:
                    changed[key] = self._last[role + key] = table.rows
        return changed
