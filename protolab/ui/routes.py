"""What the server offers besides the pages: scripts and thumbnails."""

from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from protolab.paths import ASSETS

KEEP_FOR_A_DAY = {"Cache-Control": "private, max-age=86400"}


def plotly_script(_: Request) -> Response:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), media_type="text/javascript", headers=KEEP_FOR_A_DAY)


def thumbnail(request: Request) -> Response:
    from protolab.ui.thumbnails import thumbnail_bytes  # not at start-up: it needs torch

    content = thumbnail_bytes(request.path_params["name"])
    if content is None:
        return Response(status_code=404)
    return Response(content, media_type="image/png", headers=KEEP_FOR_A_DAY)


ROUTES = [
    Route("/assets/plotly.js", plotly_script),
    Mount("/assets/web", StaticFiles(directory=ASSETS / "web")),
    Route("/thumbnails/{name}", thumbnail),
]
