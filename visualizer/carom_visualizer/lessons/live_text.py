"""A lesson's text: Markdown, with `{values}` in it and `{if}` parts that come and go."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from carom import CaromError
from carom_visualizer.figure.maths import FORMULA
from carom_visualizer.figure.notation import shown
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.facts import Facts
from carom_visualizer.lessons.prose import Paragraph, Words, parse_markdown

# Braces in fenced code and in maths are their own.
_FIELD = re.compile(
    rf"^[ \t]*(?P<fence>```+|~~~+)(?s:.*?)^[ \t]*(?P=fence)|{FORMULA.pattern}|(?P<brace>\\\{{)"
    r"|\{(?P<field>(?:if|elif)\s[^{}]{1,300}|[^{}\n]{1,200})\}",
    re.MULTILINE,
)
# While the Markdown is parsed, a field is its number between two letters that no text has.
_EDGE = "\U00013000"
_STAND_IN = re.compile(rf"{_EDGE}(\d+){_EDGE}")
# An {if} that gives nothing takes its line with it, since a blank line would end the paragraph.
_NOTHING = "\0"
_LEFT_OUT = re.compile(r"^ *\0[\0 ]*\n|\0", re.MULTILINE)
_DEEPEST = 20
_IN_DOLLARS = re.compile(r"\$\$(?P<display>[^$]{1,500})\$\$|\$[^$]{1,500}\$")
_ESCAPES = {"\t": "t", "\b": "b", "\f": "f", "\r": "r", "\n": "n"}
_LOST_BACKSLASH = re.compile(r"[\t\b\f\r](?=[a-z])|\n(?=(?:u|e|eq|ot|abla)\b)")


def _as_meant(found: re.Match[str]) -> str:
    """In double quotes, TOML reads the start of TeX's theta as a tab. "$$x$$" is "$x$"."""
    tex = _LOST_BACKSLASH.sub(lambda lost: "\\" + _ESCAPES[lost[0]], found[0])
    if found["display"]:
        return f"${' '.join(tex[2:-2].split())}$"
    return tex if FORMULA.fullmatch(tex) else found[0]


class _Branch(NamedTuple):
    condition: Expression | None
    parts: "list[str | list[_Branch]]"


class LiveText(str):
    """The text as its author wrote it. `prose` gives it for one frame's values."""

    def __init__(self, text: str) -> None:
        self._fields: list[Expression] = []
        self.conditions: list[Expression] = []
        self._parts = self._parse(_IN_DOLLARS.sub(_as_meant, text.replace(_EDGE, "")))

    @property
    def names(self) -> set[str]:
        return {name for one in (*self._fields, *self.conditions) for name in one.names}

    def prose(self, facts: Facts, decimals: int = 2, missing: str = "none") -> list[Paragraph]:
        """`missing` is shown for a value that `facts` do not have."""

        def filled(words: Words) -> Iterator[Words]:
            for count, part in enumerate(_STAND_IN.split(words.text)):
                if count % 2:
                    value, role = self._fields[int(part)].fact(facts)
                    value = missing if value is None else value
                    text = value if isinstance(value, str) else shown(value, decimals)
                    yield words._replace(text=text.replace(" ", "\xa0"), role=role, bold=True)
                elif part:
                    yield words._replace(text=part)

        source = _LEFT_OUT.sub("", "".join(_chosen(self._parts, facts)))
        source = source.replace(f" = {_EDGE}", f"\xa0=\xa0{_EDGE}")
        return [
            paragraph._replace(words=tuple(w for words in paragraph.words for w in filled(words)))
            for paragraph in parse_markdown(source)
        ]

    def _parse(self, text: str) -> list[str | list[_Branch]]:
        levels, done = [[_Branch(None, [])]], 0
        for found in _FIELD.finditer(text):
            if found["field"] or found["brace"]:
                levels[-1][-1].parts.append(text[done : found.start()] + "{" * bool(found["brace"]))
                done = found.end()
            if found["field"]:
                self._read_field(" ".join(found["field"].split()), levels)
        if len(levels) > 1:
            raise CaromError("an {if} has no {end}")
        return [*levels[0][0].parts, text[done:]]

    def _read_field(self, field: str, levels: list[list[_Branch]]) -> None:
        """`levels` are the `{if}`s that are open, each as its branches so far."""
        word, _, rest = field.partition(" ")
        if word not in ("if", "elif") and field not in ("else", "end"):
            levels[-1][-1].parts.append(f"{_EDGE}{len(self._fields)}{_EDGE}")
            self._fields.append(Expression(field))
            return
        if word == "if":
            if len(levels) > _DEEPEST:
                raise CaromError(f"{{if}} can be nested only {_DEEPEST} deep")
            levels.append([])
            levels[-2][-1].parts.append(levels[-1])
        elif len(levels) == 1:
            raise CaromError(f"{{{word}}} has no {{if}} before it")
        elif word != "end" and levels[-1][-1].condition is None:
            raise CaromError(f"{{{word}}} cannot come after {{else}}")
        if word == "end":
            levels.pop()
        elif word == "else":
            levels[-1].append(_Branch(None, []))
        else:
            self.conditions.append(Expression(rest, is_condition=True))
            levels[-1].append(_Branch(self.conditions[-1], []))


def _chosen(parts: list[str | list[_Branch]], facts: Facts) -> Iterator[str]:
    for part in parts:
        if isinstance(part, str):
            yield part
        elif taken := next((b for b in part if not b.condition or b.condition.holds(facts)), None):
            yield from _chosen(taken.parts, facts)
        else:
            yield _NOTHING
