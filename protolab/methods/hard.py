"""Hard k-means, seeded by the labels."""

import torch

from protolab.methods.method import Method, Pool, Step


class HardKMeans(Method):
    title = "Hard k-means"
    summary = "Each unlabeled picture joins its nearest prototype, at full weight."
    assignment_equation = "all to the nearest"

    def forward(self, pool: Pool) -> Step:
        nearest = (pool.distances == pool.distances.amin(dim=-1, keepdim=True)).to(pool.points)
        # An exact tie is shared, so that the order of the classes never matters.
        assignments = nearest / nearest.sum(dim=-1, keepdim=True)
        return Step(pool.distances, assignments, torch.ones_like(assignments))
