"""What a hand does to a template: its own proportions and slant, wobble, overshoot and gaps."""

import numpy as np
from numpy.random import Generator

from protolab.data.doodles.shapes import MIDDLE, Points, travelled


def draw_by_hand(strokes: list[Points], rng: Generator, sloppiness: float) -> list[Points]:
    """The strokes as one more person would draw them. A sloppiness of 0 changes nothing."""
    haste = sloppiness * rng.uniform(0.5, 1.4)
    drawn = [trace(stroke, rng, haste) for stroke in strokes]
    # Bending the page as a whole, and not stroke by stroke, keeps the ears on the cat.
    points = bend(np.concatenate(drawn) - MIDDLE, rng, sloppiness) + MIDDLE
    return np.split(points, np.cumsum([len(stroke) for stroke in drawn[:-1]], dtype=int))


def trace(stroke: Points, rng: Generator, haste: float) -> Points:
    """One stroke: a little out of place, unsteady, and ending early or late."""
    along = travelled(stroke)
    reach = haste * min(1, (along[-1] / 70) ** 0.5)  # small details are drawn with more care
    miss, drift, sway, tremor = reach * (rng.uniform(-1, 1, 8).view(complex))
    phase, overshoot = rng.uniform(0, 2 * np.pi), reach * rng.uniform(-3, 3.5)
    traced = stroke + 1.1 * miss + 2.6 * drift * (along / along[-1] - 0.5)
    traced += 1.2 * sway * np.sin(along / 11 + phase) + 0.4 * tremor * np.sin(along / 3.7 + phase)
    if overshoot < 0:
        return traced[: max(2, np.count_nonzero(along <= along[-1] + overshoot))]
    heading = np.exp(1j * np.angle(traced[-1] - traced[-2]))
    return np.append(traced, traced[-1] + overshoot * heading)


def bend(points: Points, rng: Generator, amount: float) -> Points:
    """Stretch, slant, tilt and warp a drawing that is centred on zero."""
    stretch, slant, tilt, taper = amount * rng.uniform(-1, 1, 4) * [0.11, 0.11, 0.12, 0.003]
    x, y = points.real * np.exp(stretch + taper * points.imag), points.imag * np.exp(-stretch)
    waves = rng.normal(0, 0.035, (2, 3))  # three slow ripples across the page
    ripples = np.sin(np.column_stack([x, y]) @ waves + rng.uniform(0, 2 * np.pi, 3))
    pushes = amount * rng.uniform(-3, 3, 6).view(complex)
    return (x + slant * y + 1j * y + ripples @ pushes) * np.exp(1j * tilt)
