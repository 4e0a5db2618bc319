"""The drawing pad, and checking the pictures that a browser sends."""

import base64
from typing import Any

import numpy as np

from protolab.data.pictures import PictureError, PictureFile
from protolab.data.strokes import Sketch
from protolab.ui.components import web_component

MOST_POINTS = 20_000  # minutes of steady drawing
FARTHEST_POINT = 1e6  # the pad is 1,000 units across, and a stroke may run off its edge
LARGEST_FILE = 64 * 2**20  # as text, it must fit in one of Streamlit's messages
LONGEST_FILE_NAME = 255

_mount = web_component("pad")


def drawing_pad(
    key: str, hint: str = "Draw here", height: str = "400px", uploads: bool = False
) -> Sketch | PictureFile | None:
    """What is on the pad: None while it is blank. The page reruns at the end of each stroke.

    `height` is a CSS length. With `uploads`, a file can take the drawing's place.
    A new `key` gives a fresh pad. Raises a PictureError if the browser sent something unusable.
    """
    settings = {
        "key": key,
        "hint": hint,
        "height": height,
        "uploads": uploads,
        "largestFile": LARGEST_FILE,
    }
    state = _mount(key=key, data=settings, on_picture_change=lambda: None)
    return read_sent_picture(state.get("picture"))


def read_sent_picture(sent: Any) -> Sketch | PictureFile | None:
    """A browser sends {strokes}, {name, size, base64}, or nothing for a blank pad."""
    if sent is None:
        return None
    try:
        return _read_strokes(sent["strokes"]) if "strokes" in sent else _read_file(sent)
    except PictureError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise PictureError("The picture arrived damaged. Please try again.") from error


def _read_strokes(strokes: Any) -> Sketch | None:
    if (points := sum(map(len, strokes))) > MOST_POINTS:
        raise PictureError(
            f"The drawing has {points:,} points; the limit is {MOST_POINTS:,}. Undo a stroke."
        )
    lines = [np.array(stroke, dtype=float) for stroke in strokes if len(stroke)]
    if not all(line.shape[1:] == (2,) and (abs(line) <= FARTHEST_POINT).all() for line in lines):
        raise ValueError("a stroke is a list of (x, y) points near the pad")
    return Sketch(lines, "a drawing") if lines else None


def _read_file(sent: Any) -> PictureFile:
    name = str(sent["name"])[:LONGEST_FILE_NAME].encode(errors="replace").decode()
    # A browser holds back the content of a file that is too large, or that it could not read.
    if max(sent["size"], len(sent["base64"] or "") * 3 // 4 - 2) > LARGEST_FILE:
        raise PictureError(f"{name}: larger than the limit of {LARGEST_FILE >> 20} MB.")
    if sent["base64"] is None:
        raise PictureError(f"{name}: the browser could not read it.")
    return PictureFile(name, base64.b64decode(sent["base64"], validate=True))
