"""Give a statement lines of its own, between braces, so that others can be put beside it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from carom_games.patches import CannotSpell, Node
from carom_games.runtimes.browser.editing.layout import Layout, indented
from carom_games.runtimes.browser.editing.outline import Outline, whole_of
from carom_games.runtimes.browser.editing.style import Style
from carom_games.runtimes.browser.syntax.trees import Tree, children, field
from carom_games.runtimes.splices import Splice

Trees = Mapping[Node, Tree]
HOLDERS = ("program", "statement_block", "switch_case", "switch_default")
"""These may hold any number of statements."""


def spread_out(
    layout: Layout, trees: Trees, style: Style, nodes: Iterable[Node]
) -> tuple[Layout, Trees]:
    """Give the new text, and the tree in it of each of the old nodes."""
    root = next(iter(trees))
    for node in nodes:
        around = takewhile(lambda n: n.kind != "function", node.ancestors())
        crowded = [n for n in around if n.line == node.line and _is_crowded(layout, trees[n])]
        for one in (*reversed(crowded), node):
            if splices := list(_make_room(layout, style, one, trees[one])):
                layout = layout.spliced(splices)
                outline = Outline(layout.source)
                if len(outline.trees) != len(trees):
                    raise CannotSpell(f"line {node.line} cannot be spread out")
                pairs = zip(root.walk(), outline.root.walk(), strict=True)
                trees = {old: outline.trees[new] for old, new in pairs}
    return layout, trees


def _is_crowded(layout: Layout, tree: Tree) -> bool:
    is_else_if = tree.parent is not None and tree.parent.type == "else_clause"
    return not (is_else_if or layout.starts_line(layout.statement_span(tree)[0]))


def _make_room(layout: Layout, style: Style, node: Node, tree: Tree) -> Iterator[Splice]:
    tree = whole_of(tree)
    holder = tree.parent
    is_filler = node.gives_up and node.kind == "other"
    if holder is None or is_filler or (node.kind == "function" and holder.type not in HOLDERS):
        raise CannotSpell(f"no statement can stand at line {node.line}")
    if holder.type not in HOLDERS:
        yield from _add_braces(layout, style, tree, holder, node.kind == "return")
    elif not layout.has_own_lines(tree):
        yield from _break_lines(layout, style, tree, holder)


def _break_lines(layout: Layout, style: Style, tree: Tree, holder: Tree) -> Iterator[Splice]:
    span, opens = layout.statement_span(tree), layout.span(holder)[0]
    beside = [t for t in children(holder) if t != field(holder, "value")]
    starts = [layout.statement_span(t)[0] for t in beside if t.type != "empty_statement"]
    outer, end = (
        layout.indent_at(span[0] if holder.parent is None else opens),
        layout.line_end(opens),
    )
    own = [layout.indent_at(at) for at in starts if layout.starts_line(at)]
    indent = own[0] if own and holder.parent else outer + style.unit * bool(holder.parent)
    if holder.type == "statement_block" and style.has_lone_braces:
        is_shared = layout.line_start(opens) == layout.line_start(span[0])
        if is_shared and not layout.starts_line(opens):
            yield Splice(layout.blanks_before(opens), opens, end + outer)
    lines = set(map(layout.line_start, span))
    crowd = [at for at in starts if layout.line_start(at) in lines]
    for at in crowd:
        if not layout.starts_line(at):
            yield Splice(layout.blanks_before(at), at, end + indent)
    if crowd[-1] == starts[-1]:
        last = layout.statement_span(beside[-1])[1]
        if layout.tail_end(last) is None:
            later = [layout.span(c)[1] for c in layout.comments_in(last, layout.span(holder)[1])]
            last = max([last, *later])
            yield Splice(last, layout.blanks_after(last), end + outer)


def _add_braces(
    layout: Layout, style: Style, tree: Tree, holder: Tree, returns: bool
) -> Iterator[Splice]:
    head = tree.prev_sibling
    while head and head.is_extra:
        head = head.prev_sibling
    assert head
    (start, stop), opens = layout.statement_span(tree), layout.span(head)[1]
    outer = layout.indent_at(opens if holder.type == "arrow_function" else layout.span(holder)[0])
    end, old = layout.line_end(start), layout.indent_at(start)
    is_below = layout.starts_line(start)
    indent = old if is_below and len(old) > len(outer) else outer + style.unit
    if old != indent:
        layout.check_can_indent(start, stop)
    text = indented(layout.text[start:stop], old, indent)
    if holder.type == "arrow_function":
        text = "return " * returns + text + style.semicolon
    yield Splice(opens, opens, style.opening(end + outer))
    yield Splice(layout.blanks_before(start), stop, end * (not is_below) + indent + text)
    closes, closing = layout.tail_end(stop) or stop, f"{end}{outer}}}"
    if holder.type == "arrow_function" and ";" in layout.text[stop:closes].partition("/")[0]:
        closes = stop
    other = field(holder, "alternative")
    gap = layout.text[closes : layout.span(other)[0]] if other else "none"
    if gap.strip():
        yield Splice(closes, closes, closing)
    else:
        before_else = end + outer if style.has_lone_else else " "
        yield Splice(closes, closes + len(gap), closing + before_else)
