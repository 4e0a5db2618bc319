"""Invented symbols in a hasty hand: hard for a random network, and quick to learn from."""

import numpy as np

from protolab.data.dataset import Dataset
from protolab.data.doodles.hand import draw_by_hand
from protolab.data.doodles.invented import invent_glyph
from protolab.data.doodles.shapes import MIDDLE
from protolab.data.strokes import Sketch

SLOPPINESS = 2.0
LARGEST_TILT = np.radians(30)


def hasty_symbols(numbers: range, per_class: int) -> Dataset:
    """Each number gives a symbol of its own, and always the same drawings of it."""
    classes = {f"symbol {number}": _drawings(number, per_class) for number in numbers}
    return Dataset.from_classes("symbols", classes)


def _drawings(number: int, count: int) -> list[Sketch]:
    rng = np.random.default_rng(number)
    strokes = [stroke for part in invent_glyph(rng)[:3] for stroke in part[0]]
    sketches = []
    for _ in range(count):
        tilt = np.exp(1j * rng.uniform(-LARGEST_TILT, LARGEST_TILT))
        drawn = [(stroke - MIDDLE) * tilt for stroke in draw_by_hand(strokes, rng, SLOPPINESS)]
        lines = [np.column_stack([stroke.real, stroke.imag]) for stroke in drawn]
        sketches.append(Sketch(lines, f"symbol {number}"))
    return sketches
