"""Making drawings comparable: cropped, centred and redrawn with one pen."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageStat
from scipy import ndimage
from skimage.morphology import disk, skeletonize

from protolab.data.pictures import PictureError

FAINTEST_INK = 24  # of 255: a smaller difference from the paper is noise
INK_LEVEL = 0.4  # of the strongest ink: a pixel above it is part of a line
WORKING_SIDE = 112  # pixels along the drawing's longer side while its lines are traced
WIDEST_LINE = 29  # in working pixels: anything wider is a filled shape, and keeps its outline
PEN = np.argwhere(disk(2, strict_radius=False)) - 2  # the offsets that a round nib covers
FRAME = 1.14  # the final square's side, as a multiple of the drawing's longer side


def redraw(picture: Image.Image, size: int) -> NDArray[np.uint8]:
    """The drawing's lines on a (size, size) square: 255 is ink and 0 is paper."""
    points = centre_lines(find_ink(picture))
    side = round(WORKING_SIDE * FRAME)
    middle, extent = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    placed = (points - middle) * (WORKING_SIDE / max(extent, WORKING_SIDE / 2)) + (side - 1) / 2
    inked = placed.round().astype(int)[:, None] + PEN
    canvas = np.zeros((side, side), np.uint8)
    canvas[inked[..., 0], inked[..., 1]] = 255
    return np.asarray(Image.fromarray(canvas).resize((size, size), Image.Resampling.BILINEAR))


def find_ink(picture: Image.Image) -> Image.Image:
    """How strongly each pixel is inked, from 0 to 255, cropped to the drawing."""
    paper = Image.new(picture.mode, picture.size, tuple(ImageStat.Stat(picture).median))
    contrast = reduce(ImageChops.lighter, ImageChops.difference(picture, paper).split())
    strongest = ImageStat.Stat(contrast).extrema[0][1]
    if strongest < FAINTEST_INK:
        raise PictureError("the drawing is blank.")
    strength = np.arange(256) / strongest
    ink = contrast.point((255 * strength.clip(max=1) * (strength > INK_LEVEL)).astype(int).tolist())
    return ink.crop(ink.getbbox())


def centre_lines(ink: Image.Image) -> NDArray[np.intp]:
    """The (row, column) of each pixel along the middle of a line, at the working size."""
    scale = WORKING_SIDE / max(ink.size)
    width, height = (max(1, round(side * scale)) for side in ink.size)
    resized = np.asarray(ink.convert("F").resize((width, height), Image.Resampling.BILINEAR))
    # Shrinking fades a thin line in proportion, so the threshold falls with it.
    inked = resized > INK_LEVEL * min(255 * scale, resized.max())
    filling = ndimage.minimum_filter(inked, WIDEST_LINE, mode="constant")
    return np.argwhere(skeletonize(inked & ~filling))
