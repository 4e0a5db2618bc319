"""`protolab app`."""

from typing import Annotated

import typer


def app(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="N", help="Default: the first free one from 8501."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Where to listen. Default: this machine only. With 0.0.0.0 your network can "
            "visit, and each visitor has private work.",
        ),
    ] = None,
) -> None:
    """Open the lab in your browser."""
    from protolab.ui.server import serve

    serve(port, host)
