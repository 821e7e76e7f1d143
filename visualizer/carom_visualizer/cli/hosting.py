"""`carom runtime`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from carom_visualizer.cli import output


def runtime(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The folder to fill, such as public/runtime.")
    ],
) -> None:
    """Fetch the Python that pages load, to host it yourself."""
    from carom_visualizer.page.runtime_copy import gather, is_gathered

    if not is_gathered(folder):
        output.work_through(gather(folder, output.print_error), "Fetching Python")
    output.say(
        f"{folder} holds the Python that pages load. Upload it beside your pages, "
        f"and write them with: --runtime {quote(folder.resolve().name)}/"
    )
