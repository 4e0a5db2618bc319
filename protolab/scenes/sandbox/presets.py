"""Boards that each make one point."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from protolab.methods.settings import Settings
from protolab.scenes.sandbox.board import REACH, Board, Point, Role


@dataclass(frozen=True)
class Preset:
    hint: str  # what to try
    board: Board


def _points(places: ArrayLike, role: Role, label: int | None = None) -> tuple[Point, ...]:
    inside = np.clip(places, np.negative(REACH), REACH).round(2)
    return tuple(Point(x, y, role, label) for x, y in inside.tolist())


def _cloud(centre: tuple[float, float], count: int, radius: float) -> ArrayLike:
    """A sunflower's spiral, shaken a little: it looks random, but no point hides another."""
    turns = np.arange(count) * np.pi * (3 - np.sqrt(5)) + centre[0]
    radii = radius * ((np.arange(count) + 0.5) / count) ** 0.6
    shake = np.random.default_rng(count).normal(0, 0.08, (count, 2))
    return centre + radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)]) + shake


def _streak(centre: tuple[float, float], count: int, reach: float) -> ArrayLike:
    along = np.linspace(-reach, reach, count)
    across = 0.3 * np.sin(2.4 * np.arange(count))
    return centre + np.column_stack([along, across]) @ np.array([[0.92, 0.39], [-0.39, 0.92]])


def _bad_example() -> Board:
    points = (
        *_points([(-6.9, -2.2)], "example", 0),
        *_points([(0.7, 0.9)], "example", 1),
        *_points([(5.6, -2.2)], "example", 2),
        *_points(_cloud((-3.3, -0.3), 20, 2.1), "unlabeled", 0),
        *_points(_cloud((1.5, 1.6), 16, 1.7), "unlabeled", 1),
        *_points(_cloud((4.8, -1.7), 15, 1.6), "unlabeled", 2),
    )
    return Board("One bad example", points, settings=Settings("soft", "euclidean", 3))


def _junk() -> Board:
    points = (
        *_points([(-4.6, -0.9)], "example", 0),
        *_points([(-0.8, -1.2)], "example", 1),
        *_points(_cloud((-4.4, -0.6), 14, 1.6), "unlabeled", 0),
        *_points(_cloud((-0.7, -0.9), 14, 1.6), "unlabeled", 1),
        *_points(_cloud((6.0, 2.0), 18, 1.6), "distractor"),
    )
    return Board("Junk drags a prototype", points, settings=Settings("soft", "euclidean", 3))


def _mask() -> Board:
    settings = Settings("masked", "euclidean", 3)
    return replace(_junk(), preset="A mask shuts junk out", settings=settings)


def _stretched() -> Board:
    points: tuple[Point, ...] = ()
    for label, centre in enumerate([(-0.55, -1.3), (0.55, 1.3)]):
        points += _points(_streak(centre, 4, 3.0), "example", label)
        points += _points(_streak(centre, 18, 3.5), "unlabeled", label)
    return Board("Stretched classes", points, settings=Settings("none", "euclidean", 3))


def _cosine() -> Board:
    points = (
        *_points([(0.2, 1.3), (1.0, 3.1), (-0.1, 2.4), (0.7, 0.8), (7.5, -2.4)], "example", 0),
        *_points([(-2.4, -1.2), (-4.4, -2.4), (-3.0, -2.3), (-5.2, -0.9)], "example", 1),
    )
    return Board("Cosine and the mean", points, "Mixture", Settings("soft", "cosine", 3))


def _stuck() -> Board:
    centres = [(-5.2, 0.2), (2.0, 1.9), (4.8, -1.7)]
    points = tuple(p for c in centres for p in _points(_cloud(c, 18, 1.5), "unlabeled"))
    return Board("k-means gets stuck", points, "k-means", start=0)


PRESETS = {
    board.preset: Preset(hint, board)
    for board, hint in [
        (_bad_example(), "A’s only example lies far from its cloud. Drag it about, or press Play."),
        (_junk(), "The distractors belong to no class, yet they pull. Try the other methods."),
        (_mask(), "The same junk, but now far points count for less. Move the threshold β."),
        (_stretched(), "Euclidean distance cuts across both classes. Switch to Mahalanobis."),
        (_cosine(), "Drag A’s far example toward the origin, or switch to Euclidean."),
        (_stuck(), "Three clear clouds and an unlucky start. Try a new one."),
    ]
}
