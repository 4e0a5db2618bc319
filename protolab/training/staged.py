"""Staged photos, whose classes differ by pose, shape, flaw or texture, as in people's own projects.

Public photo sets mostly differ by kind of object. Here the colours, the light and the background
vary more than the subject does. Real photos serve as backgrounds and as materials.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFilter

from protolab.data.dataset import Dataset

SIDE = 160
Photos = Sequence[Image.Image]
# Draws one picture. The first generator is the same for a whole class; the second never is.
Stage = Callable[[Generator, Generator, Photos], Image.Image]


def pose(kind: Generator, luck: Generator, photos: Photos) -> Image.Image:
    """A figure in any clothes, in any room. The class is how it holds its arms and legs."""
    mask = Image.new("L", (SIDE, SIDE))
    draw = ImageDraw.Draw(mask)
    draw.line([80, 52, 80, 96], fill=255, width=int(luck.integers(16, 26)))
    draw.circle((80, 38), 11, fill=255)
    for joint, rest, reach in [(58, 0, 1.2), (58, np.pi, 1.2), (94, 1.2, 0.4), (94, 1.9, 0.4)]:
        angles = rest + kind.uniform(-reach, reach, 2).cumsum() + luck.normal(0, 0.15, 2)
        limb = np.vstack([(80, joint), 27 * _directions(angles)]).cumsum(axis=0)
        draw.line(limb.ravel().tolist(), fill=255, width=10, joint="curve")
    return _before(_room(luck, photos, 0.35), _material(luck, photos), mask, luck)


def shape(kind: Generator, luck: Generator, photos: Photos) -> Image.Image:
    """A cut-out of any material, before a wall. The class is its outline."""
    radii = kind.choice([30, 42, 66], 11) * luck.normal(1, 0.1, 11)
    corners = 80 + radii[:, None] * _directions(np.linspace(0, 2 * np.pi, 11, endpoint=False))
    mask = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), fill=255)
    mask = mask.filter(ImageFilter.GaussianBlur(4)).point(lambda value: 255 * (value > 110))
    return _before(_room(luck, photos, 0.15), _material(luck, photos), mask, luck)


def held(kind: Generator, luck: Generator, photos: Photos) -> Image.Image:
    """A small thing held up anywhere, at any angle, in one of three rooms."""
    mask = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(mask).rounded_rectangle([52, 46, 108, 114], 14, fill=255)
    thing = Image.new("RGB", (SIDE, SIDE))
    thing.paste(_pick(kind, photos).resize((70, 70)), (45, 45))
    return _before(_pick(luck, photos[:3]), thing, mask, luck, turn=25, shift=22)


def flaw(kind: Generator, luck: Generator, photos: Photos) -> Image.Image:
    """The same part each time. The class is the kind of mark on it, wherever that falls."""
    mask, part = Image.new("L", (SIDE, SIDE)), _tinted(_pick(luck, photos), (170, 170, 175), 0.1)
    ImageDraw.Draw(mask).circle((80, 80), 64, fill=255)
    ImageDraw.Draw(mask).circle((80, 80), 14, fill=0)
    count, length, width = kind.choice([1, 2, 6]), kind.choice([3, 12, 35]), kind.choice([1, 3, 6])
    tone = int(kind.choice([50, 100, 235]))
    for start in luck.uniform(40, 120, (count, 2)):
        end = start + length * _directions(luck.uniform(0, 2 * np.pi))
        ImageDraw.Draw(part).line([*start, *end], fill=(tone, tone, tone), width=int(width))
    return _before(_tinted(_pick(luck, photos), (60, 70, 60), 0.15), part, mask, luck)


def texture(kind: Generator, luck: Generator, photos: Photos) -> Image.Image:
    """A weave in any colour and direction. The class is its pattern."""
    lengths, angles = kind.uniform(0.25, 0.9, 3), kind.uniform(0, np.pi, 3) + luck.uniform(0, 6)
    waves = lengths[:, None] * _directions(angles) * luck.uniform(0.8, 1.25)
    wobble = np.asarray(_pick(luck, photos).convert("L").filter(ImageFilter.GaussianBlur(4))) / 40
    phases = np.indices((SIDE, SIDE)).T @ waves.T + wobble[..., None]
    mask = Image.fromarray(np.sin(phases).sum(axis=-1) > kind.uniform(-1, 1)).convert("L")
    return _lit(Image.composite(_material(luck, photos), _room(luck, photos, 0.3), mask), luck)


STAGES: dict[str, Stage] = {stage.__name__: stage for stage in (pose, shape, held, flaw, texture)}


def staged_dataset(name: str, photos: Photos, classes: int = 8, each: int = 15) -> Dataset:
    stage, seed = STAGES[name], list(STAGES).index(name)
    luck = np.random.default_rng(seed)
    pictures = {
        f"{name} {label}": [
            stage(np.random.default_rng([seed, label, 1]), luck, photos) for _ in range(each)
        ]
        for label in range(classes)
    }
    return Dataset.from_classes(name, pictures)


def _directions(angles: ArrayLike) -> NDArray[np.float64]:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _pick(luck: Generator, photos: Photos) -> Image.Image:
    return photos[int(luck.integers(len(photos)))].resize((SIDE, SIDE))


def _tinted(photo: Image.Image, colour: Sequence[int], detail: float) -> Image.Image:
    return Image.blend(Image.new("RGB", photo.size, tuple(colour)), photo, detail)


def _room(luck: Generator, photos: Photos, detail: float) -> Image.Image:
    return _tinted(
        _pick(luck, photos), (luck.integers(170, 230) + luck.integers(-20, 20, 3)).tolist(), detail
    )


def _material(luck: Generator, photos: Photos) -> Image.Image:
    return _tinted(_pick(luck, photos), luck.integers(30, 170, 3).tolist(), 0.35)


def _before(
    room: Image.Image,
    subject: Image.Image,
    mask: Image.Image,
    luck: Generator,
    turn: float = 9,
    shift: float = 8,
) -> Image.Image:
    """The subject before the room, a little turned, moved and scaled, and casting a shadow."""
    subject = Image.merge("RGBA", (*subject.split(), mask))
    margin = int(luck.integers(-12, 16))
    subject = subject.crop((margin, margin, SIDE - margin, SIDE - margin)).resize(room.size)
    place = tuple(luck.normal(0, shift, 2))
    subject = subject.rotate(luck.normal(0, turn), Image.Resampling.BILINEAR, translate=place)
    shadow = subject.getchannel("A").filter(ImageFilter.GaussianBlur(4)).point(lambda a: a // 3)
    room.paste("black", tuple(luck.integers(-8, 9, 2).tolist()), shadow)
    room.paste(subject, mask=subject)
    return _lit(room, luck)


def _lit(picture: Image.Image, luck: Generator) -> Image.Image:
    """Under uneven, tinted light, through a cheap camera."""
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(luck.uniform(0.3, 1))))
    slope = (np.indices((SIDE, SIDE)).T / SIDE - 0.5) @ luck.normal(0, 0.25, 2)
    light = (luck.uniform(0.7, 1.1) + slope[..., None]) * luck.normal(1, 0.05, 3)
    noisy = pixels * light + luck.normal(0, 2, pixels.shape)
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
