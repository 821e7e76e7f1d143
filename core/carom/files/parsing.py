"""From TOML or JSON text to plain data, with errors that name the line."""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from carom import limits
from carom.errors import CaromError
from carom.scene.checks import check_count

_BLOCK_KEY = re.compile(r"(?:rect|circle) *= *\[")
# tomllib takes time and memory by the square of the number of parts in a dotted key.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){40}""",
    re.MULTILINE,
)
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)


def parse(text: str) -> Any:
    """JSON if it opens with a brace, and TOML otherwise."""
    text = unfenced(text)
    if not text.strip():
        raise CaromError("it is empty")
    if text.lstrip().startswith("{"):
        return parse_json(text)
    if text.lstrip().startswith("//"):
        raise CaromError("line 1: JSON has no comments, and TOML's begin with #")
    return parse_toml(text)


def parse_toml(text: str) -> dict[str, Any]:
    # Counted before parsing, since TOML that holds so many takes a long time to parse.
    check_count("blocks", len(_BLOCK_KEY.findall(text)) - 1, limits.BLOCKS)
    with _naming_the_line(text):
        if _LONG_DOTTED_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text, parse_float=_number)


def parse_json(text: str) -> Any:
    with _naming_the_line(text):
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)


def unfenced(text: str) -> str:
    """Without the marks around code that is copied from a forum or a chat."""
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


@contextlib.contextmanager
def _naming_the_line(text: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise CaromError(f"line {error.lineno}: not valid JSON: {error.msg.lower()}") from None
    except tomllib.TOMLDecodeError as error:
        raise CaromError(_toml_problem(str(error), text)) from None
    except RecursionError:
        raise CaromError("it is nested too deeply") from None
    except ValueError:
        raise CaromError("it has a number that is too long to read") from None


def _number(text: str) -> float:
    """Many languages write every number with a point, so 3.0 must do where 3 is wanted."""
    value = float(text)
    return int(value) if abs(value) < 1e15 and value.is_integer() else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise CaromError(f"the key {key[:40]!r} appears twice in one object")
        table[key] = value
    return table


def _toml_problem(message: str, text: str) -> str:
    cause, _, place = message.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    match = re.match(r"line (\d+)", place)
    number = min(int(match[1]), len(lines)) if match else len(lines)
    line = lines[number - 1].strip()
    hint = "; use straight quotes" if re.search("[“”‘’]", line) else ""
    hint += "; it has a no-break space" if "\xa0" in lines[number - 1] else ""
    return f"line {number}: not valid TOML: {cause[:1].lower()}{cause[1:120]}{hint}: {line[:60]!r}"
