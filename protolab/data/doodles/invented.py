"""Drawings that depict nothing: scribbles, and glyphs that can be drawn again and again."""

import numpy as np
from numpy.random import Generator

from protolab.data.doodles.shapes import MIDDLE, SHAPES, WIDTH, Points, curve, line, mirrored
from protolab.data.doodles.templates import Part, Template


def spots(rng: Generator, count: int | np.integer) -> Points:
    return rng.uniform(0, WIDTH, 2 * count).view(complex)


def tangle(rng: Generator) -> Points:
    """One aimless stroke: a knot, a jagged line, shading or a coil."""
    start, end = spots(rng, 2)
    way = line(np.array([start, end + 30 * np.sign(end - start)]))
    match rng.integers(4):
        case 0:
            return curve(spots(rng, rng.integers(6, 13)))
        case 1:
            return line(spots(rng, rng.integers(5, 10)))
        case 2:
            count = rng.integers(7, 15)
            sides = 1j * np.sign(end - start) * np.resize([1, -1], count)
            return line(np.linspace(way[0], way[-1], count) + sides * rng.uniform(8, 35, count))
        case _:
            count = rng.integers(12, 28)
            turning = 1j ** np.arange(count) * rng.uniform(10, 28, count)
            return curve(np.linspace(way[0], way[-1], count) + turning)


def invent_glyph(rng: Generator) -> Template:
    """A large shape and a few smaller ones, some of which may be left out."""
    parts: list[Part] = [[[random_shape(rng, size=1)]]]
    for _ in range(rng.integers(2, 6)):
        stroke = random_shape(rng, size=rng.uniform(0.2, 0.7)) + 0.7 * (spots(rng, 1) - MIDDLE)
        strokes = [stroke, mirrored(stroke)] if rng.random() < 0.35 else [stroke]
        parts.append([strokes, []] if rng.random() < 0.3 else [strokes])
    return parts


def random_shape(rng: Generator, size: float) -> Points:
    """A shape around the middle of the page, which it about fills at size 1."""
    kind = rng.choice(["line", "loop", "curve", "blob", "bumps", "oval", "box"])
    radii = 50 * size * complex(*rng.uniform(0.4, 1, 2))
    if kind == "oval":
        pairs = np.array([0, radii])
    elif kind == "box":
        pairs = np.array([-radii, radii])
    else:
        count = rng.integers(3, 7)
        angles = 2 * np.pi * (rng.random() + (np.arange(count) + rng.random(count) * 0.7) / count)
        pairs = 50 * size * rng.uniform(0.3, 1, count) * np.exp(1j * angles)
    return SHAPES[kind](pairs) + MIDDLE
