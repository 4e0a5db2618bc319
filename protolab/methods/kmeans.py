"""Plain k-means (Lloyd's algorithm): hard k-means with no labels to start from or hold on to."""

import numpy as np
import torch
from torch import Tensor

from protolab.errors import InputError, counted
from protolab.methods.distances import squared_euclidean
from protolab.methods.hard import HardKMeans
from protolab.methods.method import Pool, Step
from protolab.methods.prototypes import class_means
from protolab.methods.refine import Trace
from protolab.methods.settings import Settings


def random_start(points: Tensor, k: int, rng: np.random.Generator) -> Tensor:
    """k of the points (M, D), each in a different place, as (k, D)."""
    # Lots, unlike a shuffle, keep nearly the same choice when a point is added.
    drawn = points.numpy()[rng.random(len(points)).argsort()]
    _, firsts = np.unique(drawn, axis=0, return_index=True)
    if len(firsts) < k:
        raise InputError(f"To find {counted(k, 'cluster')}, k-means needs as many separate points.")
    return torch.from_numpy(drawn[np.sort(firsts)[:k]])


def kmeans(points: Tensor, start: Tensor) -> Trace:
    """Assign and move until a step moves nothing. points (M, D), start (k, D).

    Every step that moves a centre lowers the `cost`, so the loop ends.
    """
    centres, counts = [start], [start.new_zeros(len(start))]
    steps: list[Step] = []
    one, origin, assign = points.new_ones(()), torch.zeros_like(start[:1]), HardKMeans()
    hard = Settings("hard")
    while not any(centres[-1].equal(earlier) for earlier in centres[:-1]):
        distances = squared_euclidean(points, centres[-1])
        pool = Pool(points, distances, start, counts[-1], squared_euclidean, one, origin, hard)
        steps.append(assign(pool))
        counts.append(steps[-1].weights.sum(dim=0))
        means = class_means(points, steps[-1].weights)
        centres.append(torch.where(counts[-1][:, None] > 0, means, centres[-1]))  # empty: it stays
    return Trace(tuple(centres), tuple(counts), tuple(steps), squared_euclidean, one)


def cost(points: Tensor, centres: Tensor) -> float:
    """What k-means lowers: the sum of each point's squared distance to its nearest centre."""
    return squared_euclidean(points, centres).amin(dim=-1).sum().item()
