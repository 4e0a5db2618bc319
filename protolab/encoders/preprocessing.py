"""From a picture to the bytes that a network sees."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from protolab.data.ink import redraw
from protolab.data.pictures import Picture, PictureError, picture_name, read_picture
from protolab.errors import check_choice


@dataclass(frozen=True)
class Preprocessing:
    kind: str  # "ink" redraws the lines with one pen; "photo" keeps the middle square in colour
    size: int

    def __post_init__(self) -> None:
        check_choice("preprocessing", self.kind, ("ink", "photo"))

    @property
    def channels(self) -> int:
        return 1 if self.kind == "ink" else 3

    def __call__(self, picture: Picture) -> NDArray[np.uint8]:
        """(channels, size, size), or a PictureError that names the picture."""
        pixels = read_picture(picture)
        if self.kind == "photo":
            square = ImageOps.fit(pixels.convert("RGB"), (self.size, self.size))
            return np.asarray(square).transpose(2, 0, 1)
        try:
            return redraw(pixels, self.size)[None]
        except PictureError as error:
            raise PictureError(f"{picture_name(picture)}: {error}") from error

    def preview(self, picture: Picture) -> Image.Image:
        """The picture as the encoder sees it, with ink shown dark on white."""
        seen = self(picture)
        return Image.fromarray(255 - seen[0] if self.kind == "ink" else seen.transpose(1, 2, 0))
