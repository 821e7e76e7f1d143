"""Write plain data as TOML, with the comments of the text that it replaces.

tomllib only reads, tomli-w drops comments, and tomlkit writes several times more slowly.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from carom.errors import CaromError
from carom.files.parsing import parse_toml

_Place = tuple[str, ...]
"""The keys that lead to a line. A table in a list is known by its id, or else by its number."""

_TOKEN = re.compile(
    r'"{3}(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\]|\\.)*+"'
    r"|'{3}.*?'{3,5}|'[^']*+'|(?P<comment>[ \t]*+#[^\n]*+)|[\[\]{}=\n]|[ \t]++",
    re.DOTALL,
)


class _Statement(NamedTuple):
    """A table's header or a key with its value, which may span lines."""

    place: _Place
    text: str
    above: list[str]
    beside: str


def to_toml(data: Mapping[str, Any], old: str = "") -> str:
    """Write `data`. Each comment in the TOML `old` stays at its key, or else moves to the end."""
    lines = dict(_lines(data))
    first_lines = {place[:1]: place for place in reversed(lines)}
    above: dict[_Place, list[str]] = {}
    left_over: list[str] = []
    for number, (place, text, comments, beside) in enumerate(_statements(old)):
        if not number:  # the top of the file stays at the top
            above[next(iter(lines))], comments = comments, []
        inner = [token[0].strip() for token in _TOKEN.finditer(text) if token["comment"]]
        if place in lines and _is_header(text) == _is_header(lines[place]):
            if _says_the_same(text, lines[place]):
                lines[place], inner = text, []
            lines[place] += beside
            above.setdefault(place, []).extend(comments + inner)
        else:  # the line is gone, or is part of another, as an inline table's keys are
            home = place[:2] if place[:2] in lines else first_lines.get(place)
            comments += [*inner, *filter(None, [beside.strip()])]
            (above.setdefault(home, []) if home else left_over).extend(comments)
    written = []
    for place, line in lines.items():
        written += [""] * _is_header(line) + above.get(place, []) + [line]
    return "\n".join(written + [""] * bool(left_over) + left_over) + "\n"


def _is_header(line: str) -> bool:
    return line.startswith("[")


def _says_the_same(line: str, other: str) -> bool:
    """Compare as text, since 1 == True."""
    return line == other or _inline(parse_toml(line)) == _inline(parse_toml(other))


def _lines(data: Mapping[str, Any]) -> Iterator[tuple[_Place, str]]:
    tables: list[tuple[_Place, str, Mapping[str, Any]]] = []
    for key, value in data.items():
        if isinstance(value, dict):
            tables.append(((key,), f"[{key}]", value))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            tables += [((key, str(t.get("id", n))), f"[[{key}]]", t) for n, t in enumerate(value)]
        else:
            yield (key,), f"{key} = {_inline(value)}"
    for place, header, table in tables:
        yield place, header
        for key, value in table.items():
            yield (*place, key), f"{key} = {_inline(value, is_tall=key == 'rows')}"


def _inline(value: Any, is_tall: bool = False) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _inline(key) for key in value)
        pairs = (f"{key} = {_inline(item)}" for key, item in zip(keys, value.values(), strict=True))
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list) and is_tall:
        return "[\n" + "".join(f"  {_inline(row)},\n" for row in value) + "]"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str):  # TOML's escapes are JSON's, and one more
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value).lower()


def _statements(text: str) -> Iterator[_Statement]:
    if "#" not in text:
        return
    try:
        data = parse_toml(text)
    except CaromError:
        return  # what is not TOML has no comments
    counts = Counter[str]()
    table: _Place = ()
    above: list[str] = []
    for code, comment in _split(text):
        if not code:
            above += filter(None, [comment.strip()])
            continue
        place = _keys_of(code)
        if not _is_header(code):
            place = table + place
        elif isinstance(listed := data[place[0]], list):
            counts[place[0]] += len(place) == 1
            number = counts[place[0]] - 1
            table = place = (place[0], str(listed[number].get("id", number)), *place[1:])
        else:
            table = place
        yield _Statement(place, code, above, comment)
        above = []
    yield _Statement((), "", above, "")


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Yield the code and the comment of each line. A value that spans lines counts as one."""
    start = depth = 0
    comment = ""
    for token in _TOKEN.finditer(text + "\n"):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token["comment"] and not depth:
            comment = token[0]
        elif token[0] == "\n" and not depth:
            yield text[start : token.start() - len(comment)].strip(), comment.rstrip()
            start, comment = token.end(), ""


def _keys_of(code: str) -> _Place:
    """Return the parts of the dotted key in a header, or before a value."""
    equals = next((token.start() for token in _TOKEN.finditer(code) if token[0] == "="), None)
    nested, keys = tomllib.loads(code[:equals].strip("[]") + "= 0"), []
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys)
