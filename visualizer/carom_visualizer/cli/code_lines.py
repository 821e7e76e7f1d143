"""Print the lines at fault, or give them as JSON."""

from collections.abc import Sequence
from typing import Any

from carom_games.game import Game
from carom_games.recording.watched_run import CodeLine, names_in, with_block_names
from carom_visualizer.cli import output

_MOST_VALUES = 8


def code_as_json(lines: Sequence[CodeLine], game: Game) -> list[dict[str, Any]]:
    return [
        {
            "file": game.label(c.file),
            "line": c.line,
            "text": c.text,
            "values": c.values,
            "why": c.why,
        }
        | ({"advice": c.advice} if c.advice else {})
        for c in lines
    ]


def print_fault(message: str, lines: Sequence[CodeLine], game: Game) -> None:
    """Print what happened, in the game's own names, and then the lines."""
    output.say(f"  {with_block_names(message, names_in(lines))}")
    print_code(lines, game)


def print_code(lines: Sequence[CodeLine], game: Game) -> None:
    for count, line in enumerate(lines):
        output.say(f"  {game.label(line.file)}:{line.line} {line.why}:", "dim" if count else "")
        for text in (line.text, *(f"    {more}" for more in line.rest)):
            output.say(f"      {text}", "" if count else "bold")
        values = [f"{name} = {value}" for name, value in line.values.items()][:_MOST_VALUES]
        if values:
            output.say(f"      # {', '.join(values)}", "cyan")
    if lines and lines[0].advice:
        output.say(f"  To fix: {lines[0].advice}", "green")
