"""Write plain data as TOML, keeping the comments and layout of the text that it replaces."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Comment

_COMMENT = re.compile(r'''"""(?s:.*?)"""|'{3}(?s:.*?)'{3}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)''')


def to_toml(data: Mapping[str, Any], old: str = "") -> str:
    comments = _comments(old)
    if not comments:
        return _fresh(data)
    try:
        document = tomlkit.parse(old)
        _merge(document, data)
        text = tomlkit.dumps(document)
        if tomllib.loads(text) != data:
            text = _fresh(data)
    except (TOMLKitError, tomllib.TOMLDecodeError):
        text = _fresh(data)
    # A comment whose table is gone moves to the end. What to do with it is the author's choice.
    kept = set(_comments(text))
    orphans = [comment for comment in comments if comment not in kept]
    return text + ("\n" + "\n".join(orphans) + "\n" if orphans else "")


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _COMMENT.findall(text) if comment]


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _fresh(data: Mapping[str, Any]) -> str:
    """Line by line: tomlkit's documents take minutes over 100,000 tables."""
    sections = [
        _lines({k: v for k, v in data.items() if not (isinstance(v, dict) or _is_tables(v))})
    ]
    for key, value in data.items():
        if isinstance(value, dict):
            sections.append(f"[{key}]\n{_lines(value)}")
        elif _is_tables(value):
            sections += [f"[[{key}]]\n{_lines(table)}" for table in value]
    return "\n".join(sections)


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_inline(value, key)}\n" for key, value in table.items())


def _inline(value: Any, key: str = "") -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(k).as_string()} = {_inline(v)}" for k, v in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        if key == "rows":
            return "[\n" + "".join(f"  {_inline(row)},\n" for row in value) + "]"
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str):
        # tomlkit writes the escape character as \e, which tomllib cannot read.
        parts = (tomlkit.string(part).as_string()[1:-1] for part in value.split("\x1b"))
        return '"' + "\\u001b".join(parts) + '"'
    return str(value).lower()


def _merge(table: MutableMapping[str, Any], data: Mapping[str, Any]) -> None:
    for key in [key for key in table if key not in data]:
        del table[key]
    for key, value in data.items():
        old = table.get(key)
        if isinstance(value, dict) and isinstance(old, MutableMapping):
            _merge(old, value)
        elif _is_tables(value) and isinstance(old, AoT):
            table[key] = _merge_tables(old, value)
        elif isinstance(value, dict) or _is_tables(value):
            table[key] = value
        elif old != value:
            table[key] = tomlkit.value(_inline(value, key))


def _merge_tables(old: AoT, tables: list[dict[str, Any]]) -> AoT:
    """A table follows its id, or else its place in the list."""
    by_id = {str(table.get("id", number)): table for number, table in enumerate(old)}
    merged = tomlkit.aot()
    for number, data in enumerate(tables):
        table = by_id.pop(str(data.get("id", number)), None) or tomlkit.table()
        # Comments that end a table stand above the next one, so new keys go in before them.
        body = table.value.body
        tail = []
        while body and body[-1][0] is None:
            tail.append(body.pop()[1])
        _merge(table, data)
        for item in reversed(tail):
            table.add(item)
        if not any(isinstance(item, Comment) for item in tail) and not tail:
            table.add(tomlkit.nl())
        merged.append(table)
    return merged
