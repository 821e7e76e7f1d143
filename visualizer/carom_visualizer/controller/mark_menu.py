"""What can be done to a mark, and what can be drawn."""

from dataclasses import replace
from functools import partial

from carom.scene.markup import COLOR_NAMES, POINT_COUNTS
from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.controller.drawing_tool import DrawingTool
from carom_visualizer.controller.keys import Command, Menu
from carom_visualizer.controller.prompts import Prompts, TextRequest, nothing
from carom_visualizer.figure.glossary import meaning
from carom_visualizer.figure.marks import styles_in
from carom_visualizer.figure.primitives import MarkLabel
from carom_visualizer.key_labels import key_label
from carom_visualizer.workbench import editing, edits, marking
from carom_visualizer.workbench.bench import Workbench

_MATHS = r"Between dollar signs is maths: $\hat n$, $\vec v$, $e_0$. Between backticks is `code`."
_UNLABELLED = ("inset", "grid", "hunt")
"""The kinds of mark whose words are not a label's."""


class MarkMenu:
    def __init__(
        self, bench: Workbench, canvas: Canvas, tool: DrawingTool, prompts: Prompts
    ) -> None:
        self._bench, self._canvas, self._tool, self._prompts = bench, canvas, tool, prompts

    def of(self, name: str) -> Menu:
        bench, label, figure = self._bench, self._label(name), self._canvas.figure
        has_style = any(style.name == name for style in bench.scene.markup.marks)
        takes_words = figure is not None and figure.marks.get(name) not in _UNLABELLED
        menu: Menu = [Command(f"Hide {name}", (), partial(self._hide, name))]
        if label:
            menu.append(
                Command("Hide its label", (), partial(marking.restyle, bench, name, text=""))
            )
        if takes_words:
            menu.append(Command("Rename…", (), partial(self.ask_for_label, name)))
        menu += [
            Command(f"Rename {symbol} everywhere…", (), partial(self.ask_for_symbol, symbol))
            for symbol in (label.symbols[:3] if label else ())
        ]
        return [
            *menu,
            Command("Colour", (), nothing, submenu=partial(self._colours, name)),
            Command("Reset it", (), partial(marking.reset, bench, name), enabled=lambda: has_style),
        ]

    def drawings(self) -> Menu:
        bench = self._bench
        return [
            Command("Angle in and angle out", (), partial(marking.add_angles, bench)),
            Command("The radius", (), partial(marking.add_radius, bench)),
            Command("The clamp's two ranges", (), partial(marking.add_clamp_ranges, bench)),
            None,
            *(
                Command(kind.title(), (), partial(self._tool.start, kind, self.ask_for_label))
                for kind in POINT_COUNTS
            ),
        ]

    def ask_for_label(self, name: str) -> None:
        bench, label = self._bench, self._label(name)
        style = styles_in(bench.scene.markup, None).get(name)
        notes = {f"note-{count + 1}": count for count in range(len(bench.scene.notes))}
        words = "{} is its live value. " + _MATHS
        if drawing := marking.drawing_named(bench, name):
            text, then = drawing.text, partial(self._label_drawing, name)
        elif name in notes:
            words, text = _MATHS, bench.scene.notes[notes[name]].text
            then = partial(self._reword_note, notes[name])
        else:
            text = label.template if label else (style and style.text) or ""
            then = partial(self._label_mark, name, text)
        self._prompts.ask(TextRequest(f"The label of {name}", words, text, then))

    def ask_for_symbol(self, symbol: str) -> None:
        words = f"{symbol} is {meaning(symbol)}.\n{_MATHS}"
        then = partial(marking.rename_symbol, self._bench, symbol)
        now = self._bench.look.notation.name(symbol)
        self._prompts.ask(TextRequest(f"Rename {symbol} everywhere", words, now, then))

    def _label(self, name: str) -> MarkLabel | None:
        labels = self._canvas.figure.mark_labels if self._canvas.figure else []
        return next((label for label in labels if label.mark == name), None)

    def _label_mark(self, name: str, before: str, text: str) -> None:
        if text != before:
            marking.restyle(self._bench, name, text=text)

    def _label_drawing(self, name: str, text: str) -> None:
        """A label that was hidden shows again, in the same step."""
        marking.change_drawing(self._bench, name, step := object(), text=text)
        marking.restyle(self._bench, name, gesture=step, text=None)
        self._bench.end_gesture()

    def _reword_note(self, number: int, text: str) -> None:
        note = replace(self._bench.scene.notes[number], text=text)
        editing.annotate(self._bench, lambda scene: edits.with_note(scene, number, note))

    def _hide(self, name: str) -> None:
        marking.restyle(self._bench, name, hidden=True)
        undo = key_label("Ctrl+Z")
        self._bench.messages.say(f"{name} is hidden. {undo} or the Figure panel brings it back.")

    def _colours(self, name: str) -> Menu:
        style = styles_in(self._bench.scene.markup, None).get(name)

        def colour(title: str, value: str | None) -> Command:
            use = partial(marking.restyle, self._bench, name, color=value)
            return Command(title, (), use, checked=lambda: (style and style.color) == value)

        return [colour("Its own", None), *(colour(one.title(), one) for one in COLOR_NAMES)]
