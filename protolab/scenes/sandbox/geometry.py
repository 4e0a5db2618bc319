"""Shapes on the board: decision regions, contours, and the point that best stands for a class."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
import torch
from numpy.typing import NDArray
from skimage.measure import find_contours
from torch import Tensor

from protolab.methods.distances import Distance
from protolab.projection.regions import clipped
from protolab.scenes.sandbox.board import REACH

Line = NDArray[np.float64]  # (corners, 2)

TIE = 1e-9  # distances that differ by less are equal but for rounding
CONTOUR_GAP = 0.1  # between the places where contours are measured


def grid(xs: Line, ys: Line) -> Tensor:
    """Every pair of them, as (len(ys), len(xs), 2)."""
    return torch.from_numpy(np.stack(np.meshgrid(xs, ys), axis=-1))


def regions(prototypes: Tensor, distance: Distance, name: str) -> tuple[list[list[Line]], Line]:
    """For each prototype, the polygons that are nearest to it; and the borders, (B, 2, 2).

    They are exact, not sampled. On a tile where differences of distances are linear in the
    place, a region is the tile cut by straight lines. For squared Euclidean and Mahalanobis
    the whole board is such a tile, and for cosine too once distances are multiplied by ‖x‖.
    Manhattan distances bend only at the prototypes' own coordinates.
    """
    bends = prototypes.numpy() if name == "manhattan" else np.empty((0, 2))
    xs, ys = (np.unique([-reach, reach, *bends[:, axis]]) for axis, reach in enumerate(REACH))
    places = grid(xs, ys)
    distances = distance(places.flatten(0, 1), prototypes).unflatten(0, places.shape[:2])
    if name == "cosine":
        distances = distances * places.norm(dim=-1, keepdim=True)
    # Each corner carries its distances along, so a cut interpolates them too.
    corners = torch.cat([places, distances], dim=-1).numpy()
    pieces: list[list[Line]] = [[] for _ in prototypes]
    borders = []
    for (i, j), (k, m) in product(pairwise(range(len(ys))), pairwise(range(len(xs)))):
        for own, found in enumerate(pieces):
            piece = _nearest_part(corners[[i, i, j, j], [k, m, m, k]], own)
            if len(piece) > 2:
                found.append(piece[:, :2])
                borders += _borders(piece, own)
    return pieces, np.array(borders).reshape(-1, 2, 2)


def _nearest_part(piece: Line, own: int) -> Line:
    for other in range(piece.shape[1] - 2):
        # The earlier class wins a tie, as it does in `predict`.
        lead = piece[:, 2 + other] - piece[:, 2 + own] + TIE * np.sign(other - own)
        if (lead < 0).all():
            return piece[:0]
        if (lead < 0).any():
            piece = clipped(piece, lead)
    return piece


def _borders(piece: Line, own: int) -> list[Line]:
    """The sides along which an earlier class takes over. So each border is found once."""
    cut = piece[:, 2 : 2 + own] - piece[:, 2 + own, None] < 2 * TIE
    sides = zip(range(len(piece)), [*range(1, len(piece)), 0], strict=True)
    lines = [piece[[a, b], :2] for a, b in sides if (cut[a] & cut[b]).any()]
    # Where many regions meet in one place, breaking the tie leaves sides of no length.
    return [line for line in lines if not np.allclose(line[0], line[1], atol=1e-4)]


def contours(prototype: Tensor, distance: Distance, levels: Sequence[float]) -> list[list[Line]]:
    """For each level, the lines on which the distance to the prototype (2,) has that value."""
    # The grid passes through the prototype, so that Manhattan's diamonds keep their corners.
    xs, ys = (
        np.union1d(np.linspace(-reach, reach, round(2 * reach / CONTOUR_GAP) + 1), [through])
        for reach, through in zip(REACH, prototype.tolist(), strict=True)
    )
    heights = distance(grid(xs, ys).flatten(0, 1), prototype[None]).reshape(len(ys), -1).numpy()

    def placed(line: Line) -> Line:
        along = zip(line.T[::-1], (xs, ys), strict=True)
        return np.column_stack([np.interp(at, range(len(axis)), axis) for at, axis in along])

    return [[placed(line) for line in find_contours(heights, level)] for level in levels]


def best_representative(points: Tensor, name: str) -> Tensor:
    """A place with the least summed distance from the points (S, 2). Of several, one by the mean.

    Cosine: Σ(1 − x̂ᵢ·p̂) is least when p points along Σx̂ᵢ, at any length.
    Manhattan: each coordinate's median, or anywhere between the two middle values.
    Squared Euclidean and Mahalanobis: Σd(xᵢ, p) = Σd(xᵢ, mean) + S·d(mean, p).
    """
    mean = points.mean(dim=0)
    if name == "cosine":
        direction = torch.nn.functional.normalize(points, dim=-1).sum(dim=0)
        if direction.norm() < TIE:  # the directions cancel, so every place is as good
            return mean
        best = direction / direction.norm() * (mean.norm() if mean.norm() > TIE else 1)
        return best / (best.abs() / best.new_tensor(REACH)).max().clamp(min=1)
    if name == "manhattan":
        return mean.clamp(points.median(dim=0).values, -(-points).median(dim=0).values)
    return mean
