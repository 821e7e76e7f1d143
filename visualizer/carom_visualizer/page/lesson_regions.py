"""A lesson's step as HTML: the same card and listing that the window draws."""

from carom_visualizer.figure.text import Span
from carom_visualizer.lessons.card import Button, Card, Choice, card_of
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.listing import Listing
from carom_visualizer.page.markup import (
    button,
    escaped,
    inline_html,
    prose_html,
    python_html,
    spans_html,
)


def lesson_regions(course: Course) -> dict[str, str]:
    card, listing = card_of(course, course.bench.look.decimals), course.listing()
    prompt = prose_html(card.prompt) + "".join(_choice(c, course.is_asking) for c in card.choices)
    failed = f'<span data-failed-line="{card.failed_line}"></span>' * bool(card.failed_line)
    return {
        "text": prose_html(card.text),
        "prompt": _marked(prompt, card),
        "feedback": _marked(prose_html(card.feedback) + _buttons(card) + failed, card),
        "listing": _listing(listing) if listing else "",
    }


def line_acts(course: Course) -> tuple[str, str]:
    back, on = (
        f"line {course.bench.frame} {'all' if place is None else place}"
        if course.line_count
        else ""
        for place in (course.line_after(-1), course.line_after(1))
    )
    return back, on


def _marked(inner: str, card: Card) -> str:
    return f'<div class="work" style="border-color:var(--{card.role})">{inner}</div>' * bool(inner)


def _buttons(card: Card) -> str:
    """Write the buttons. One that costs something has a row of its own, with its note first."""

    def html(one: Button) -> str:
        name = one.action or "hint"  # the focus stays on a hint's button when it is spent
        return button(one.action, one.label, one.tip, id=name, main=one.is_main)

    free = "".join(html(one) for one in card.buttons if not one.note)
    return f'<div class="row">{free}</div>' * bool(free) + "".join(
        f'<div class="row costly"><span>{escaped(one.note)}</span>{html(one)}</div>'
        for one in card.buttons
        if one.note
    )


def _choice(choice: Choice, is_open: bool) -> str:
    state = f'data-act="{choice.action}"' if is_open else 'aria-disabled="true"'
    mark = {"pass": "&check; right answer", "fail": "&cross; your answer"}.get(choice.role, "")
    return (
        f'<button type="button" class="choice {choice.role}" data-id="{choice.action}" {state}>'
        f"<span>{inline_html(choice.prose)}</span><small>{mark}</small></button>"
    )


def _listing(listing: Listing) -> str:
    lines = []
    for number, line in enumerate(listing.lines):
        state = ' class="lit" aria-current="step"' * (number == listing.lit)
        state = ' class="skipped"' if listing.is_skipped(number) else state
        indent = len(line) - len(line.lstrip())
        lines.append(f'<span{state} style="--indent:{indent}">{python_html(line)}</span>')
    values = (spans_html([Span(f"{name} ", "ball"), Span(value)]) for name, value in listing.values)
    said = [*values, *[spans_html([Span(listing.note, "muted")])] * bool(listing.note)]
    return (
        f'<pre class="lines">{"".join(lines)}</pre>'
        f'<p class="values">{"".join(f"<span>{one}</span>" for one in said)}</p>'
    )
