"""One drawing, put on paper in the many ways that people do it."""

import io

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps


def lines(sketch, size=(800, 600), extent=380, pen=5, centre=None, every=(0, 1)):
    """Where the pen went, from 0 to 255. `every` = (first, step) picks some of the strokes."""
    points = np.concatenate(sketch.strokes)
    middle, span = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    mask = Image.new("L", size)
    draw = ImageDraw.Draw(mask)
    for stroke in sketch.strokes[every[0] :: every[1]]:
        placed = (stroke - middle) * extent / span + (centre or np.divide(size, 2))
        draw.line(placed.ravel().tolist(), fill=255, width=pen)
        for point in placed.tolist() if pen > 2 else []:
            draw.circle(point, pen / 2 - 0.5, fill=255)
    return mask


def paint(mask, ink="black", paper="white"):
    sheet = paper.copy() if isinstance(paper, Image.Image) else Image.new("RGB", mask.size, paper)
    sheet.paste(ink, mask=mask)
    return sheet


def jpeg(picture, quality=75):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return Image.open(file).convert(picture.mode)


def photograph(picture, rng, shadow=None, noise=4):
    """Under light that falls off to one side and to the corners. `shadow` is its edge's blur."""
    y, x = np.ogrid[-1 : 1 : picture.height * 1j, -1 : 1 : picture.width * 1j]
    light = (
        0.75 + rng.uniform(-0.15, 0.15) * x + rng.uniform(-0.1, 0.1) * y - 0.08 * (x * x + y * y)
    )
    if shadow:
        edge = (x + rng.uniform(-1, 1) * y - rng.uniform(-0.1, 0.5)) / shadow
        light = light * (0.78 - 0.22 * np.tanh(edge))
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.8))) * light[..., None]
    pixels = pixels * (1, 0.97, 0.9) + rng.normal(0, noise, (*light.shape, 1))
    return jpeg(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))


def ruled(rng, squared=False):
    sheet = Image.new("RGB", (1000, 1000), "white")
    draw = ImageDraw.Draw(sheet)
    for place in range(0, 1000, 32):
        draw.line((0, place, 1000, place), fill=(170, 195, 230), width=2)
        if squared:
            draw.line((place, 0, place, 1000), fill=(170, 195, 230), width=2)
    if not squared:
        draw.line((170, 0, 170, 1000), fill=(240, 170, 170), width=2)
    return sheet.rotate(rng.uniform(-5, 5), Image.Resampling.BILINEAR).crop((100, 200, 900, 800))


def on_table(rng, wood=(140, 90, 50), sheet="white"):
    grain = Image.fromarray(rng.integers(170, 255, (120, 8), np.uint8)).resize((800, 600))
    table = ImageChops.multiply(Image.new("RGB", grain.size, wood), grain.convert("RGB"))
    corners = np.array([(70, 35), (730, 35), (730, 565), (70, 565)]) + rng.uniform(-45, 45, (4, 2))
    outline = Image.new("L", table.size)
    ImageDraw.Draw(outline).polygon(corners.ravel().tolist(), fill=255)
    table.paste(sheet, mask=outline)
    return table


def dusty(picture, rng, radius=1.2):
    picture = picture.copy()
    for place in rng.uniform(0, picture.size, (25, 2)).tolist():
        ImageDraw.Draw(picture).circle(place, rng.uniform(0.5, radius), fill="black")
    return picture


def pencil(mask, rng):
    grain = Image.fromarray(rng.integers(110, 255, mask.size[::-1], np.uint8))
    return ImageChops.multiply(mask, grain)


def scanned(picture):
    ImageDraw.Draw(picture).rectangle((0, 0, 6, picture.height), fill=(40, 40, 40))
    return jpeg(picture)


def several_pens(sketch):
    picture = "white"
    for first, ink in enumerate(["black", (170, 215, 255), (255, 225, 60), (175, 175, 175)]):
        picture = paint(lines(sketch, every=(first, 4)), ink, picture)
    return picture


def tight(mask):
    return mask.crop(mask.getbbox())


STYLES = {
    "smooth": lambda s, rng: paint(lines(s, pen=9).reduce(3)),
    "light on dark": lambda s, rng: paint(lines(s), "white", (20, 20, 30)),
    "red on green": lambda s, rng: paint(lines(s), (220, 40, 40), (40, 140, 40)),
    "yellow": lambda s, rng: jpeg(paint(lines(s), (255, 235, 80))),
    "several pens": lambda s, rng: several_pens(s),
    "several pens, photo": lambda s, rng: photograph(several_pens(s), rng),
    "hairline": lambda s, rng: paint(lines(s, (3000, 2000), 1800, pen=1)),
    "small in a corner": lambda s, rng: paint(lines(s, (3000, 2000), 90, 2, (2900, 70))),
    "marker": lambda s, rng: paint(lines(s, pen=18)),
    "tight": lambda s, rng: paint(tight(lines(s, pen=12))),
    "tight and large": lambda s, rng: jpeg(paint(tight(lines(s, (1100, 1100), 1000, pen=14)))),
    "icon": lambda s, rng: ImageOps.invert(lines(s, (480, 480), 420, pen=12).reduce(10)),
    "framed": lambda s, rng: ImageOps.expand(paint(lines(s, (500, 400), 300)), 2, "silver"),
    "framed, one bit": lambda s, rng: ImageOps.expand(paint(lines(s, (240, 200), 170, 3)), 1),
    "marker JPEG": lambda s, rng: jpeg(paint(lines(s, (400, 400), 300, 14), "blue")),
    "rough JPEG": lambda s, rng: jpeg(paint(lines(s, (300, 300), 240, 4), "blue"), 15),
    "dust": lambda s, rng: dusty(paint(lines(s)), rng, 2.5).convert("1", dither=0).convert("L"),
    "scan": lambda s, rng: scanned(dusty(paint(lines(s), "navy", (250, 248, 240)), rng)),
    "photo": lambda s, rng: photograph(dusty(paint(lines(s), (30, 30, 70)), rng), rng),
    "webcam": lambda s, rng: photograph(paint(lines(s, (480, 360), 200, 3)), rng, noise=10),
    "far photo": lambda s, rng: photograph(paint(lines(s, (1600, 1200), 150, 3, (400, 350))), rng),
    "pencil": lambda s, rng: photograph(paint(pencil(lines(s, pen=3), rng), (120,) * 3), rng),
    "soft shadow": lambda s, rng: photograph(paint(lines(s)), rng, shadow=0.15),
    "hard shadow": lambda s, rng: photograph(paint(lines(s)), rng, shadow=0.01),
    "chalk": lambda s, rng: photograph(paint(pencil(lines(s), rng), "white", (40, 70, 55)), rng),
    "wooden table": lambda s, rng: photograph(paint(lines(s), paper=on_table(rng)), rng, 0.1),
    "black table": lambda s, rng: photograph(
        paint(lines(s), "blue", on_table(rng, (50,) * 3)), rng
    ),
    "grey table": lambda s, rng: photograph(paint(lines(s), paper=on_table(rng, (190,) * 3)), rng),
    "lined": lambda s, rng: photograph(paint(lines(s, pen=4), (30, 40, 130), ruled(rng)), rng),
    "squared": lambda s, rng: photograph(paint(lines(s), (110,) * 3, ruled(rng, True)), rng),
    "squared scan": lambda s, rng: paint(lines(s), paper=ruled(rng, squared=True)),
    "lined on a table": lambda s, rng: photograph(
        paint(lines(s), paper=on_table(rng, sheet=ruled(rng))), rng
    ),
}
BLANKS = {
    "white": lambda rng: Image.new("L", (300, 200), "white"),
    "black": lambda rng: Image.new("RGB", (900, 700)),
    "one pixel": lambda rng: Image.new("RGB", (1, 1), "red"),
    "photo": lambda rng: photograph(Image.new("RGB", (800, 600), "white"), rng),
    "webcam": lambda rng: photograph(Image.new("RGB", (480, 360), "white"), rng, noise=10),
    "shadow": lambda rng: photograph(Image.new("RGB", (800, 600), "white"), rng, shadow=0.02),
    "dust": lambda rng: photograph(dusty(Image.new("RGB", (800, 600), "white"), rng), rng),
    "table": lambda rng: photograph(on_table(rng), rng),
    "lined": lambda rng: photograph(ruled(rng), rng),
}
