"""`protolab download`: fetch a public data set."""

import signal
from typing import Annotated

from typer import Argument

from protolab.cli.output import show
from protolab.errors import InputError, check_choice


def download(dataset: Annotated[str, Argument(help="omniglot, quickdraw or cub.")]) -> None:
    """Fetch a public data set into PROTOLAB_DATA.

    An archive that you put in the data set's folder is used in place of a download.
    """
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    from protolab.data import downloads, miniimagenet

    if dataset == "miniimagenet":
        raise InputError(miniimagenet.how_to_install())
    check_choice("download", dataset, downloads.DOWNLOADS)
    entry = downloads.DOWNLOADS[dataset]
    show(f"{entry.title}, about {entry.size / 10**6:,.0f} MB.")
    show(f"Credit: {entry.credit}")
    show(f"Licence: {entry.licence}")

    columns = "{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidies up as Ctrl-C does
    try:
        with Progress(*columns, transient=True) as bar:
            task = bar.add_task("Looking", total=None)

            def advance(done: int, total: int) -> None:
                doing = "Downloading" if done < total else "Unpacking"
                bar.update(task, description=doing, completed=done, total=total)

            downloads.download(dataset, advance)
    finally:
        signal.signal(signal.SIGTERM, usual)
    show(f"Ready in {entry.folder}.")
