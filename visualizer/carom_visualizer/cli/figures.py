"""`carom shot`."""

from pathlib import Path
from typing import Annotated

import typer

from carom import CaromError
from carom.wording import listed
from carom_visualizer.cli import output
from carom_visualizer.cli.output import SolverOption, SourceArgument
from carom_visualizer.export import options as choices

Option = typer.Option


def shot(
    source: SourceArgument,
    file: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="The file to write: .png, .svg, .gif, .mp4, .webm, or .html for readers to drag.",
        ),
    ],
    solver: SolverOption = None,
    frame: Annotated[
        int | None,
        Option(
            metavar="N", help="Default: the scene's view, or the first fault, or the first hit."
        ),
    ] = None,
    size: Annotated[
        str | None,
        Option(
            metavar="WxH",
            help="In pixels. Default: 1200x675, or 800x450 for an animation.",
        ),
    ] = None,
    theme: Annotated[
        str | None,
        Option(
            metavar="T", help="light, dark or print. Default: light; a page follows its reader."
        ),
    ] = None,
    scale: Annotated[
        float, Option(metavar="K", help="Multiply the pixels and keep the layout: 2 for HiDPI.")
    ] = 1.0,
    transparent: Annotated[bool, Option("--transparent", help="No background.")] = False,
    frames: Annotated[
        str | None, Option(metavar="A-B", help="The frames of an animation, a filmstrip or a page.")
    ] = None,
    strip: Annotated[
        str | None, Option(metavar="OF", help="A filmstrip of `frames` or of `stages`.")
    ] = None,
    stage: Annotated[
        int | None, Option(metavar="N", help="Draw the step only up to this stage, from 1.")
    ] = None,
    t: Annotated[
        float | None,
        Option("--t", metavar="T", help="Draw the ball at this time in its step, 0 to 1."),
    ] = None,
    ball: Annotated[
        int | None,
        Option(metavar="N", help="The ball whose tests are drawn, from 0. Default: the fault's."),
    ] = None,
    compare: Annotated[
        list[str] | None, Option(metavar="S,S", help="Draw these solvers too, side by side.")
    ] = None,
    overlay: Annotated[
        bool, Option("--overlay", help="Draw the compared solvers in one view.")
    ] = False,
    layers: Annotated[
        str | None,
        Option(metavar="L,L", help="The layers to draw; or changes, as in +grid,-trail."),
    ] = None,
    crop: Annotated[
        str, Option(metavar="C", help="The area: view, contact, scene, or x,y,width,height.")
    ] = "view",
    caption: Annotated[str | None, Option(metavar="TEXT", help="Text under the picture.")] = None,
    legend: Annotated[bool | None, Option(help="Draw the legend. Default: it is drawn.")] = None,
    table: Annotated[bool | None, Option(help="Add a table of the dot products.")] = None,
    code: Annotated[
        bool, Option("--code", help="Set the lines at fault under it, for a run of `carom record`.")
    ] = False,
    decimals: Annotated[
        int | None, Option(metavar="N", help="Decimal places in the labels. Default: 2.")
    ] = None,
    hide: Annotated[
        list[str] | None,
        Option(metavar="NAME,NAME", help="Marks to leave out; NAME:label is only its label."),
    ] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Rename a symbol everywhere, as in n=SN.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="HOW", help="Labels show symbols, numbers, both, or auto.")
    ] = None,
    title: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A pane's title. Give one for each pane.")
    ] = None,
    columns: Annotated[int | None, Option(metavar="N", help="Panes in a row.")] = None,
    speed: Annotated[
        float | None, Option(metavar="FPS", help="An animation's game frames a second.")
    ] = None,
    pause: Annotated[
        float | None, Option(metavar="SECONDS", help="The length of each pause. Default: 1.8.")
    ] = None,
    pause_at: Annotated[
        str | None,
        Option(
            metavar="N,N", help="The frames to pause at, or none. Default: contacts and faults."
        ),
    ] = None,
    stages: Annotated[
        bool | None, Option(help="At each pause, go through the solver's stages.")
    ] = None,
    runtime: output.RuntimeOption = None,
    solver_source: Annotated[
        bool, Option(help="A page holds the file of --solver, to run it and to show its lines.")
    ] = True,
) -> None:
    """Export a picture. It needs no display."""
    from carom_visualizer.export.picture import PAGE_ENDING, STILL_ENDINGS, check_ending
    from carom_visualizer.shots import PictureOrPage, run_for

    ending = check_ending(file)
    still = ending in STILL_ENDINGS
    if runtime is not None and ending != PAGE_ENDING:
        raise CaromError("--runtime is for a page: -o FILE.html")
    if stage is not None and stage < 1:
        raise CaromError(f"stage: stages are numbered from 1, not {stage}")
    opened, picked = output.open_with_solver(source, solver)
    options = choices.options_for(
        opened.scene.markup,
        frame=frame,
        stage=None if stage is None else stage - 1,
        t=t,
        ball=ball,
        frames=None if frames is None else choices.parse_frames(frames),
        strip=strip or ("frames" if frames and still else None),
        compare=compare and [name.strip() for names in compare for name in names.split(",")],
        overlay=overlay,
        size=None if size is None else choices.parse_size(size),
        scale=scale,
        theme=theme,
        runtime=runtime,
        solver_source=solver_source and solver is not None,
        transparent=transparent,
        layers=None if layers is None else choices.parse_layers(layers, opened.scene.view.layers),
        crop=choices.parse_crop(crop),
        caption=caption,
        legend=legend,
        table=table,
        code=code,
        decimals=decimals,
        hide=choices.parse_names(hide),
        symbols=choices.parse_symbols(rename),
        labels=labels,
        titles=title or None,
        columns=columns,
        speed=speed,
        pause=pause,
        pause_at=None if pause_at is None else choices.parse_pauses(pause_at),
        stages=stages,
    )
    lines = opened.lines_at_fault() if code else None
    run = run_for(opened, picked, options)
    if run.error and not run.last_frame:
        raise run.error
    picture = PictureOrPage(run, options, code=lines)
    output.work_through(picture.saving(file, output.print_error), file.name)
    output.print_warnings(run)
    for sentence in picture.left_out():
        output.print_error(f"warning: {sentence}")
    if missing := picture.foreign_letters():
        output.print_error(
            f"warning: Carom's fonts do not have {' '.join(missing)}; "
            "these appear only if a system font has them"
        )
    if run.error:
        output.print_error(f"warning: the solver failed in frame {run.last_frame + 1}: {run.error}")
    output.say(f"Wrote {file}" + f", as {picture.codec}" * bool(picture.codec))
    if ending == PAGE_ENDING:
        from carom_visualizer.page.figure_page import embed_line

        if picture.sources:
            output.say(
                f"Readers can see and run {listed(picture.sources)}. "
                "To keep your code out of the page, add --no-solver-source."
            )
        output.say(
            f"Put it beside your post, and embed it with:\n{embed_line(file, run.scene.title)}"
        )
