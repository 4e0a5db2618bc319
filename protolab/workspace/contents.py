"""Pictures in the form that is saved: strokes or a bare file, known by their content."""

import hashlib
import io
import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from protolab.data.pictures import Picture, PictureFile, picture_name, read_picture
from protolab.data.strokes import Sketch
from protolab.workspace.cards import Card
from protolab.workspace.jpeg import is_jpeg, without_metadata


@dataclass(frozen=True)
class Content:
    name: str
    format: str  # "strokes" (JSON), "jpeg" or "png"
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


def pack(picture: Sketch | PictureFile | Image.Image) -> Content:
    """Keeps exactly what an encoder reads, and none of a file's metadata, such as its location."""
    if isinstance(picture, Sketch):
        strokes = [np.asarray(stroke, dtype=float).tolist() for stroke in picture.strokes]
        return Content(picture.name, "strokes", json.dumps(strokes, separators=(",", ":")).encode())
    pixels, file = read_picture(picture), io.BytesIO()  # also refuses what can't be read
    if isinstance(picture, PictureFile) and is_jpeg(data := picture.content):
        return Content(picture.name, "jpeg", without_metadata(data))
    pixels.save(file, "PNG", compress_level=1)
    return Content(picture_name(picture), "png", file.getvalue())
