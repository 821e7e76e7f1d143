"""Learn the habits of one file's author."""

import re
from collections import Counter

from carom_games.runtimes.browser.editing.layout import Layout
from carom_games.runtimes.browser.syntax.scopes import NAMES
from carom_games.runtimes.browser.syntax.trees import DECLARATIONS, children, text_of

_SHORTEST_LIMIT, _LONGEST_LIMIT = 88, 120


class Style:
    def __init__(self, layout: Layout) -> None:
        trees, text = layout.all_trees, layout.text
        types = Counter(tree.type for tree in trees)
        plain = (t for t in trees if t.type in ("expression_statement", *DECLARATIONS))
        ends = Counter(text[layout.span(tree)[1] - 1] == ";" for tree in plain)
        self.semicolon = ";" * (ends[True] >= ends[False])
        self.uses_only_var = types["variable_declaration"] > 0 and not types["lexical_declaration"]
        self.is_old = self.uses_only_var and not (types["arrow_function"] or layout.is_typed)
        """It has nothing newer than ES5."""
        self.names = {text_of(tree) for tree in trees if tree.type in NAMES}
        words = self.names | {text_of(t) for t in trees if t.type == "property_identifier"}
        own = (word for word in words if re.fullmatch(r"[a-z]+(_[a-z]+)+", word))
        camels = sum(bool(re.fullmatch(r"[a-z]+[A-Z]\w*", name)) for name in self.names)
        self.is_camel = len(list(own)) <= camels
        self.multiplies = bool(re.search(r"\*= ?-1\b", text))
        self.unit = _unit_of(layout)
        self.width = min(max(*map(len, text.splitlines()), _SHORTEST_LIMIT), _LONGEST_LIMIT)

        def prefers(pattern: str, other: str) -> bool:
            return len(re.findall(pattern, text)) > len(re.findall(other, text))

        self.has_lone_braces = prefers(r"\)\s*[\r\n][ \t]*\{", r"\)[ \t]*\{[ \t]*[\r\n]")
        self.has_lone_else = self.has_lone_braces or prefers(r"\}\s*[\r\n]\s*else\b", r"\} *else\b")
        self.leads_with_operator = prefers(r"[\r\n]\s*(&&|\|\|)", r"(&&|\|\|)[ \t]*[\r\n]")
        self.after_keyword = "" if prefers(r"\bif\(", r"\bif \(") else " "
        self.before_brace = "" if prefers(r"\)\{", r"\) \{") else " "

    def opening(self, new_line: str) -> str:
        """Give the brace that follows `if (...)`. `new_line` has the indentation of the `if`."""
        return (new_line if self.has_lone_braces else self.before_brace) + "{"

    def keyword(self, changes: bool) -> str:
        """Give the word that declares a variable."""
        return "var" if self.uses_only_var else "let" if changes else "const"


def _unit_of(layout: Layout) -> str:
    """Find the indentation of one level."""
    units = Counter[str]()
    for tree in layout.all_trees:
        if tree.type in ("statement_block", "class_body") and (inside := children(tree)):
            inner, outer = layout.indent_of(inside[0]), layout.indent_at(layout.span(tree)[1])
            if inner != outer and inner.startswith(outer):
                units[inner.removeprefix(outer)] += 1
    first = re.search(r"[\r\n]([ \t]+)[^\s*]", layout.text)
    return max(units, key=units.__getitem__, default=first[1] if first else "  ")
