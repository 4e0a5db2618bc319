"""How much a picture looks like a class, rather than like something that was never taught.

A softmax only compares the classes with each other, so it calls a scribble a cat. These odds
compare each class with everything else. Only the examples have a say in them, so junk in the
pool can never vouch for itself.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from protolab.methods.distances import Distance

# The slopes before calibration. Even odds lie at 8 units from a lone example, and at 4 from the
# mean of many: two noisy pictures are twice as far apart, squared, as one is from the true mean.
GENERIC_SLOPES = (-2.0, 0.0, 0.0, 8.0, 1.0, 0.0, 0.0, 0.0)
UNKNOWN_PRIOR = 0.25  # the share of queries that are expected to belong to no class


@dataclass(frozen=True)
class Likeness:
    """log p(x | class) / p(x | anything else), as a weighted sum of distances."""

    means: Tensor  # (..., N, D): the plain prototypes
    shots: Tensor  # (..., N)
    origin: Tensor  # (..., 1, D)
    distance: Distance
    unit: Tensor  # of distance
    slopes: Tensor  # (8,): one for each of the `terms`

    def __call__(self, points: Tensor) -> Tensor:
        """points (..., M, D) -> log-odds (..., M, N)."""
        return self.terms(points) @ self.slopes

    def terms(self, points: Tensor) -> Tensor:
        """The sides of the triangle point, prototype, origin, and a 1. Then each over the shots."""
        sides = (
            self.distance(points, self.means) / self.unit,
            self.distance(points, self.origin) / self.unit,
            self.distance(self.means, self.origin).mT / self.unit,
        )
        terms = torch.stack(torch.broadcast_tensors(*sides, points.new_ones(())), dim=-1)
        return torch.cat([terms, terms / self.shots[..., None, :, None]], dim=-1)


def any_class(odds: Tensor) -> Tensor:
    """The log-odds of belonging to some class, whichever. (..., M, N) -> (..., M)."""
    return odds.logsumexp(dim=-1) - math.log(odds.shape[-1])


def unknown_probability(odds: Tensor) -> Tensor:
    """P(none of the classes | x), by Bayes' rule. (..., Q, N) -> (..., Q)."""
    return (math.log(UNKNOWN_PRIOR / (1 - UNKNOWN_PRIOR)) - any_class(odds)).sigmoid()


def even_odds(points: Tensor) -> Tensor:
    """The likeness where there are no examples to go by, as in plain k-means."""
    return torch.zeros_like(points[..., :1])
