"""The loop that all refinements share: weigh the pool, move the prototypes, repeat."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from protolab.methods.distances import Distance
from protolab.methods.likeness import even_odds, unknown_probability
from protolab.methods.method import Pool, Step
from protolab.methods.prototypes import class_means, log_probabilities
from protolab.methods.settings import Settings


@dataclass(frozen=True)
class Trace:
    """The record of a refinement: `steps[i]` takes `prototypes[i]` to `prototypes[i + 1]`."""

    prototypes: tuple[Tensor, ...]  # (..., N, D) each; the first is the plain class means
    counts: tuple[Tensor, ...]  # (..., N) each: the weight that each prototype is made of
    steps: tuple[Step, ...]
    distance: Distance
    temperature: Tensor
    likeness: Callable[[Tensor], Tensor] = even_odds

    def distances(self, queries: Tensor, step: int = -1) -> Tensor:
        """queries (..., Q, D) -> (..., Q, N), after `step` steps; by default after the last."""
        return self.distance(queries, self.prototypes[step])

    def log_probabilities(self, queries: Tensor, step: int = -1) -> Tensor:
        return log_probabilities(self.distances(queries, step), self.temperature)

    def unknown_probability(self, queries: Tensor) -> Tensor:
        """P(none of the classes), (..., Q). The examples alone decide it, whatever the method."""
        return unknown_probability(self.likeness(queries))


def refine(
    support: Tensor,
    one_hot: Tensor,
    unlabeled: Tensor,
    *,
    method: Callable[[Pool], Step],
    distance: Distance,
    temperature: Tensor,
    origin: Tensor,
    settings: Settings,
    likeness: Callable[[Tensor], Tensor],
) -> Trace:
    """support (..., S, D), float one_hot (..., S, N), unlabeled (..., M, D).

    Every class needs a support point. With an empty pool there is no step to take.
    """
    means, shots = class_means(support, one_hot), one_hot.sum(dim=-2)
    prototypes, counts = [means], [shots]
    steps: list[Step] = []
    points = torch.cat([support, unlabeled], dim=-2)
    for _ in range(settings.steps if unlabeled.shape[-2] else 0):
        distances = distance(unlabeled, prototypes[-1])
        pool = Pool(
            unlabeled, distances, means, shots, distance, temperature, origin, settings, likeness
        )
        steps.append(method(pool))
        # Support points keep their label and a weight of 1 at every step.
        weights = torch.cat([one_hot, steps[-1].weights], dim=-2)
        prototypes.append(class_means(points, weights))
        counts.append(weights.sum(dim=-2))
    return Trace(tuple(prototypes), tuple(counts), tuple(steps), distance, temperature, likeness)
