"""The HTML of a figure's controls, of its verdict, and of the words on how to use it."""

from carom import Finding
from carom.names import SOLVERS
from carom_visualizer.controller.banners import verdict_of
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.page.markup import button, escaped
from carom_visualizer.page.stepping import Stepper
from carom_visualizer.sources import verdict
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.playhead import FRAMES_A_SECOND


def stepper(name: str, words: str, acts: tuple[str, str], keys: tuple[str, str]) -> str:
    """Write two buttons, with what they step between them. `keys` press them too.

    An act says where a button leads from here. Its step says which way, from wherever the figure
    will be when Python comes to it.
    """
    back, on = (
        button(act, sign, f"{way} {name}", id=f"{way} {name}", key=key, step=f"{name} {by}")
        for act, sign, way, key, by in zip(
            acts, "‹›", ("Previous", "Next"), keys, (-1, 1), strict=True
        )
    )
    return f'<span class="stepper {name}">{back}<span>{escaped(words)}</span>{on}</span>'


def time_controls(bench: Workbench, steps: Stepper) -> str:
    """Write Play, the frame's buttons and its slider."""
    frame, frames = bench.frame, steps.frames
    rate = f"{steps.rate * FRAMES_A_SECOND:g}"
    play = button("watch" * (len(frames) > 1), "Play", id="watch", key=" ", rate=rate)
    buttons = stepper("frame", f"Frame {frame}", steps.frame_acts(), ("ArrowLeft", "ArrowRight"))
    return (
        f'<span class="time">{play}{buttons}<input type="range" data-id="frame" aria-label="Frame" '
        f'min="{frames[0]}" max="{frames[-1]}" value="{frame}"></span>'
    )


def stage_stepper(bench: Workbench, steps: Stepper) -> str:
    names, now = steps.stage_names(), bench.playhead.stage
    words = "All stages" if now is None or now >= len(names) else f"{now + 1}. {names[now]}"
    return stepper("stage", words, steps.stage_acts(), ("ArrowUp", "ArrowDown"))


def line_stepper(place: int | None, count: int, acts: tuple[str, str]) -> str:
    words = "Step the code" if place is None else f"{place + 1} of {count}"
    return stepper("line", words, acts, ("ArrowUp", "ArrowDown"))


def solver_choice(current: str, own: str = "") -> str:
    """`own` is the name of the author's solver, if the page can run it."""
    runnable = [*filter(None, [own]), *SOLVERS]
    options = "".join(
        f"<option{' selected' * (name == current)}{' disabled' * (name not in runnable)}>"
        f"{escaped(name)}</option>"
        for name in [*[current] * (current not in runnable), *runnable]
    )
    return f'<select data-id="solver" aria-label="Solver" title="Solver">{options}</select>'


def ways_back(bench: Workbench, has_code: bool) -> str:
    """Write Undo and Reset."""
    can_undo = bool(bench.document.undo_stack.done)
    undo = button("undo" * can_undo, "Undo", "Take the last change back", id="undo")
    tip = f"Put the picture {'and the code ' * has_code}back"
    return f'<span class="back">{undo}{button("reset", "Reset", tip, id="reset")}</span>'


def verdict_html(bench: Workbench, steps: Stepper, is_lesson: bool, has_more: bool) -> str:
    """Name only faults that the reader can go to. `has_more` says that the run had others."""
    if bench.rivals and bench.split:
        return _fault_of_a_pane(bench, steps)
    if faults := steps.faults_of(bench.analysis.faults):
        return _faults(bench, steps, faults)
    if is_lesson:
        return ""
    said = verdict_of(bench, bench.analysis)
    if bench.analysis.faults or (has_more and said.role == "pass"):
        is_judged = bench.analysis.has_judged(bench.length)
        return _chip("muted", "no fault in these frames" if is_judged else "judging…")
    return _chip(said.role, escaped(said.text))


def _faults(bench: Workbench, steps: Stepper, faults: list[Finding]) -> str:
    """Name the fault of the frame on show, or else the first. "And 2 more" leads to the next."""
    fault = next((one for one in faults if one.key_frame == bench.frame), faults[0])
    words = verdict([fault], bool(part_at(bench.run, fault.frame).aim))
    others = len(faults) - 1
    html = button(steps.act_to(fault), words + "," * bool(others), "Go to this fault", id="fault")
    if others:
        in_turn = sorted(faults, key=lambda one: (one.key_frame <= fault.key_frame, one.key_frame))
        act = steps.act_to(in_turn[0])
        html += " " + button(act, f"and {others} more", "Go to the next fault", id="next fault")
    return _chip("fail", html)


def _fault_of_a_pane(bench: Workbench, steps: Stepper) -> str:
    """Panes side by side have a verdict each. Lead to the first of them that is not on show."""
    for analysis in (bench.analysis, *bench.rivals):
        for fault in steps.faults_of(analysis.faults)[:1]:
            if fault.key_frame != bench.frame:
                words = f"{analysis.run.solver}: {verdict([fault])}"
                act = f"go {fault.key_frame}"
                return _chip("fail", button(act, words, "Go to this fault", id="fault"))
    return ""


def _chip(role: str, html: str) -> str:
    return f'<span class="chip" style="color:var(--{role})">{html}</span>'


def keys_html(up_and_down: str, has_blocks: bool) -> str:
    """Say how to use the figure, with keys or by touch. `up_and_down` is what those keys step."""
    things = "the ball, the tip of its arrow, or a block"
    keys = [
        f"Drag {things if has_blocks else 'the ball or the tip of its arrow'}; Shift snaps.",
        "Or go to one with Tab, and move it with the arrow keys; Shift moves it further.",
        "Enter on a block shows the handles that turn it and move its points." * has_blocks,
        "On the picture itself, Space plays, Left and Right change the frame,",
        f"Up and Down the {up_and_down}," * bool(up_and_down),
        "and + and − the zoom. Ctrl+Z takes a change back.",
    ]
    touch = [
        keys[0].partition(";")[0] + ".",
        "Tap a block to show the handles that turn it and move its points." * has_blocks,
        "Undo takes a change back.",
    ]
    return "".join(
        f'<span class="with-{device}">{" ".join(filter(None, words))}</span>'
        for device, words in (("keys", keys), ("touch", touch))
    )
