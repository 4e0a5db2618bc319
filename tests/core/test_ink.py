import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy import ndimage

from protolab.data.doodles import doodle
from protolab.data.ink import redraw
from protolab.data.kinds import looks_like_drawing
from protolab.data.pictures import PictureError, read_picture
from protolab.data.strokes import Sketch
from tests.core.papers import BLANKS, STYLES, jpeg, lines, paint, photograph, tight

SEVEN = Sketch([np.array([(0.0, 0), (7, 0), (2, 12)])])


def likeness(first, second):
    """1 for the same lines. Different doodles score about 0.5."""
    a, b = (ndimage.gaussian_filter(redraw(p, 32) / 1, 0.7).ravel() for p in (first, second))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("style", STYLES)
def test_a_drawing_reads_the_same_on_any_paper(style):
    for seed, name in enumerate(["turtle", "ice cream"]):
        sketch = doodle(name, seed)
        picture = STYLES[style](sketch, np.random.default_rng(seed))
        assert likeness(picture, read_picture(sketch)) > 0.93
        assert looks_like_drawing(picture)


@pytest.mark.parametrize("style", BLANKS)
def test_blank_paper_is_blank(style):
    with pytest.raises(PictureError, match="blank"):
        redraw(BLANKS[style](np.random.default_rng(7)), 28)


def test_a_tap_is_a_dot():
    dot = redraw(read_picture(Sketch([[(40, 70)]])), 64) > 100
    assert dot[32, 32]
    assert dot.sum() < 20


@pytest.mark.parametrize("pen", [25, 40, 55])
def test_thick_digits_become_single_lines(pen):
    digit, thin = lines(SEVEN, (280, 280), 170, pen), read_picture(SEVEN)
    for picture in (digit.reduce(10), paint(tight(digit))):
        assert redraw(picture, 28).mean() == pytest.approx(redraw(thin, 28).mean(), rel=0.2)
        assert likeness(picture, thin) > 0.75


@pytest.mark.parametrize("pen", [15, 25])
def test_small_soft_handwriting_is_a_drawing(pen):
    digit = lines(SEVEN, (280, 280), 190, pen).reduce(10)
    for picture in (digit, jpeg(digit), ImageOps.invert(digit).resize((224, 224))):
        assert looks_like_drawing(picture)


def test_a_line_along_the_edge_stays_if_it_is_part_of_the_drawing():
    letter = Image.new("L", (150, 200), "white")
    letter.paste(0, (0, 0, 150, 4))
    letter.paste(0, (73, 0, 77, 200))
    assert likeness(letter, ImageOps.expand(letter, 20, "white")) > 0.99


def test_a_filled_shape_keeps_its_outline_in_a_photo():
    mask = lines(doodle("house", 0))
    mask.paste(255, (340, 290, 470, 420))
    assert likeness(photograph(paint(mask), np.random.default_rng(0)), paint(mask)) > 0.95


def test_a_hairline_survives_in_48_megapixels():
    sketch = doodle("snail", 0)
    picture = ImageOps.invert(lines(sketch, (8000, 6000), 5500, pen=1))
    assert likeness(read_picture(picture), read_picture(sketch)) > 0.93


def test_any_pixels_give_lines_or_a_refusal():
    rng = np.random.default_rng(0)
    for _ in range(120):
        shape = (*rng.choice([1, 2, 5, 30, 130, 700], 2, p=[0.2] * 3 + [0.15, 0.2, 0.05]), 3)
        blobs = ndimage.uniform_filter(rng.random(shape), rng.choice([1, 4, 20]))
        pixels = 255 * (blobs > np.quantile(blobs, rng.random()) if rng.random() < 0.5 else blobs)
        picture = Image.fromarray(pixels.astype(np.uint8)).convert(rng.choice(["L", "RGB"]))
        assert looks_like_drawing(picture) in (True, False)
        try:
            assert redraw(picture, 28).any()
        except PictureError as error:
            assert "blank" in str(error)


@pytest.mark.parametrize(
    ("files", "mode"),
    [
        ("miniimagenet/test/*/*", "RGB"),
        ("miniimagenet/test/*/*", "L"),
        ("hand_signs/*/*", "RGB"),
        pytest.param(
            "hand_signs/*/*",
            "L",
            marks=pytest.mark.xfail(
                reason="A quarter of grey hands pass as drawings.", strict=True
            ),
        ),
    ],
)
def test_photos_are_not_drawings(data_folder, files, mode):
    photos = [read_picture(file).convert(mode) for file in sorted(data_folder.glob(files))[::8]]
    on_white = [ImageOps.expand(photo, 60, "white") for photo in photos]
    for group in (photos, on_white):
        assert np.mean([looks_like_drawing(photo) for photo in group]) < 0.1
