"""Reading a picture, however it was saved, as upright and opaque 8-bit pixels."""

import io
import os
from dataclasses import dataclass

from PIL import Image, ImageOps, UnidentifiedImageError

from protolab.data.strokes import Sketch, draw_strokes
from protolab.errors import InputError


@dataclass(frozen=True)
class PictureFile:
    """A file that is not on disk: an upload, a zip entry or a stored picture."""

    name: str
    content: bytes


Picture = str | os.PathLike[str] | PictureFile | Sketch | Image.Image


class PictureError(InputError):
    """One picture can't be used. The message is the cause, after the picture's name if known."""


def is_picture(value: object) -> bool:
    return isinstance(value, str | os.PathLike | PictureFile | Sketch | Image.Image)


def picture_name(picture: Picture) -> str:
    if isinstance(picture, Image.Image):
        return getattr(picture, "filename", "") or "the picture"
    return picture.name if isinstance(picture, PictureFile | Sketch) else os.fspath(picture)


def read_picture(picture: Picture) -> Image.Image:
    """The picture in mode L or RGB, or a PictureError that names it and the cause."""
    if isinstance(picture, Sketch):
        return draw_strokes(picture.strokes)
    name = picture_name(picture)
    try:
        if isinstance(picture, Image.Image):
            return _plain(picture)
        source = io.BytesIO(picture.content) if isinstance(picture, PictureFile) else name
        with Image.open(source) as opened:
            return _plain(opened)
    except UnidentifiedImageError as error:
        raise PictureError(f"{name}: not a picture in a known format.") from error
    except (OSError, Image.DecompressionBombError) as error:
        raise PictureError(f"{name}: {getattr(error, 'strerror', None) or error}.") from error


def _plain(picture: Image.Image) -> Image.Image:
    picture = ImageOps.exif_transpose(picture)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")
