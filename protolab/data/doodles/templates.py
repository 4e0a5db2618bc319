"""Reading the templates in assets/doodles, whose README describes the notation."""

from functools import cache

import numpy as np

from protolab.data.doodles.shapes import SHAPES, Points, mirrored
from protolab.paths import ASSETS

Option = list[Points]  # the strokes of one way to draw a part; none if it is left out
Part = list[Option]
Template = list[Part]  # one way to draw a thing

FOLDER = ASSETS / "doodles"


@cache
def templates_of(name: str) -> list[Template]:
    paragraphs = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").strip().split("\n\n")
    return [read_template(paragraph) for paragraph in paragraphs]


def choose_strokes(template: Template, rng: np.random.Generator) -> list[Points]:
    return [stroke for part in template for stroke in part[rng.integers(len(part))]]


def read_template(text: str) -> Template:
    parts: Template = []
    for row in text.splitlines():
        match row.split(maxsplit=1):
            case ["#", _]:
                pass
            case ["maybe", shapes]:
                parts.append([[], read_option(shapes)])
            case ["or", shapes]:
                parts[-1].append(read_option(shapes))
            case _:
                parts.append([read_option(row)])
    return parts


def read_option(text: str) -> Option:
    return [stroke for shape in text.split(";") for stroke in read_shape(shape.split())]


def read_shape(words: list[str]) -> list[Points]:
    match words:
        case ["both", *shape]:
            strokes = read_shape(shape)
            return strokes + [mirrored(stroke) for stroke in strokes]
        case ["around", count, pair, *shape]:
            centre, turns = read_pair(pair), np.exp(2j * np.pi * np.arange(int(count)) / int(count))
            return [centre + (s - centre) * turn for s in read_shape(shape) for turn in turns]
        case ["repeat", count, pair, *shape]:
            return [s + i * read_pair(pair) for s in read_shape(shape) for i in range(int(count))]
    return [SHAPES[words[0]](np.array([read_pair(pair) for pair in words[1:]]))]


def read_pair(word: str) -> complex:
    """'3,4' is 3 + 4i, and '3' is short for '3,3'."""
    numbers = word.split(",")
    return complex(float(numbers[0]), float(numbers[-1]))
