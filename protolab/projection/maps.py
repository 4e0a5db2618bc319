"""Projections that are fitted once, and then place any vector without moving the others."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from protolab.projection.umap_worker import UMAP_WORKER, Points

HALF_SIZE = np.array([1.7, 1.0])  # every map's fitted points lie within ±HALF_SIZE
FEWEST_FOR_UMAP = 6  # distinct points


class Projection(Protocol):
    @property
    def name(self) -> str: ...

    def place(self, vectors: ArrayLike) -> Points:
        """(n, d) -> (n, 2). Each row's place depends on that row alone."""


@dataclass(frozen=True)
class Plane:
    """A shadow on a plane: two perpendicular axes of equal length."""

    name: str
    axes: NDArray[np.float64]  # (d, 2)
    shift: Points  # (2,)

    def place(self, vectors: ArrayLike) -> Points:
        return np.asarray(vectors, dtype=float) @ self.axes + self.shift


class Landmarks:
    """A smooth map that takes each landmark to its given place, and a blend of them in between.

    UMAP's own `transform` depends on the batch, and puts a copy of a point beside the point.
    This is radial basis interpolation: a place is a weighted sum of distances to the landmarks.
    """

    def __init__(self, name: str, vectors: NDArray[np.float64], places: Points) -> None:
        self.name, self.vectors, self.places = name, vectors, places
        # The border of ones makes the weights sum to zero, so that far vectors stay on the map.
        system = np.pad(cdist(vectors, vectors), (0, 1), constant_values=1)
        system[-1, -1] = 0
        self._weights = np.linalg.solve(system, np.pad(places, ((0, 1), (0, 0))))

    def place(self, vectors: ArrayLike) -> Points:
        points = np.asarray(vectors, dtype=float)
        return cdist(points, self.vectors) @ self._weights[:-1] + self._weights[-1]


def fit_pca(vectors: ArrayLike) -> Plane:
    points = np.asarray(vectors, dtype=float)
    return _framed("PCA", _widest_directions(points), points)


def fit_prototype_plane(prototypes: ArrayLike, vectors: ArrayLike) -> Plane:
    """The plane through up to three prototypes, or closest to more, framed around `vectors`.

    Two prototypes fix only a line; the second axis is then where the rest varies most.
    """
    points = np.asarray(vectors, dtype=float)
    axes = _widest_directions(np.asarray(prototypes, dtype=float))
    if not axes[:, 1].any():
        axes[:, 1] = _widest_directions(points - points @ axes @ axes.T)[:, 0]
    return _framed("Prototype plane", axes, points)


def fit_umap(vectors: ArrayLike) -> Projection:
    """UMAP, or PCA where there are too few different points. Waits for the worker."""
    points = np.unique(np.asarray(vectors, dtype=float), axis=0)
    if len(points) < FEWEST_FOR_UMAP:
        return fit_pca(vectors)
    start = fit_pca(points).place(points)
    # Points that share a shadow would never be pushed apart.
    nudged = start + np.random.default_rng(0).normal(scale=1e-3, size=start.shape)
    places = UMAP_WORKER.submit(cdist(points, points), nudged).result()
    # Turned to face the same way as the PCA that stood in for it, and stretched over the frame.
    places = places @ orthogonal_procrustes(places - places.mean(axis=0), start)[0]
    stretched = (places - places.min(axis=0)) / np.ptp(places, axis=0) * 2 - 1
    return Landmarks("UMAP", points, _loosened(stretched * HALF_SIZE))


def _loosened(places: Points) -> Points:
    """Nudge crowded points apart until each has room for most of its picture."""
    gap = min(0.4, 0.85 * np.sqrt(4 * HALF_SIZE.prod() / len(places)))
    for _ in range(100):
        first, second = KDTree(places).query_pairs(gap, output_type="ndarray").T
        apart = places[first] - places[second]
        push = apart * (gap / (np.linalg.norm(apart, axis=1, keepdims=True) + 1e-12) - 1) / 3
        np.add.at(places, first, push)
        np.subtract.at(places, second, push)
        places = places.clip(-HALF_SIZE, HALF_SIZE)
    return places


def _widest_directions(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The first two principal axes, (d, 2); zeros for any along which nothing varies."""
    axes = np.zeros((points.shape[1], 2))
    if len(points):
        _, spreads, directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        for axis, direction in enumerate(directions[spreads > 1e-6 * np.abs(points).max()][:2]):
            axes[:, axis] = direction * np.sign(direction[np.abs(direction).argmax()])
    return axes


def _framed(name: str, axes: NDArray[np.float64], points: NDArray[np.float64]) -> Plane:
    shadow = points @ axes if len(points) else np.zeros((1, 2))
    low, high = shadow.min(axis=0), shadow.max(axis=0)
    scale = 1 / (((high - low) / 2 / HALF_SIZE).max() or 1)
    return Plane(name, axes * scale, -(low + high) / 2 * scale)
