"""Pictures in the form that is saved: strokes or plain pixels, known by their content."""

import hashlib
import io
import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from protolab.data.pictures import Picture, PictureFile, picture_name, read_picture
from protolab.data.strokes import Sketch
from protolab.workspace.cards import Card


@dataclass(frozen=True)
class Content:
    name: str
    format: str  # "strokes" (JSON) or "png"
    data: bytes

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:32]

    @property
    def card(self) -> Card:
        return Card(self.key, self.unpack)

    def unpack(self) -> Picture:
        if self.format == "strokes":
            return Sketch(json.loads(self.data), self.name)
        return PictureFile(self.name, self.data)


def pack(picture: Picture) -> Content:
    """Keeps exactly what an encoder reads, and none of a file's metadata, such as its location."""
    if isinstance(picture, Sketch):
        strokes = [np.asarray(stroke, dtype=float).tolist() for stroke in picture.strokes]
        return Content(picture.name, "strokes", json.dumps(strokes, separators=(",", ":")).encode())
    pixels, file = read_picture(picture).copy(), io.BytesIO()
    pixels.info.clear()
    pixels.save(file, "PNG", compress_level=1)
    return Content(picture_name(picture), "png", file.getvalue())
