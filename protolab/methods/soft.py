"""Soft k-means (Ren et al. 2018, section 3.1.1)."""

import torch

from protolab.methods.method import Method, Pool, Step


class SoftKMeans(Method):
    title = "Soft k-means"
    summary = "Each unlabeled picture is shared among the classes, mostly with the nearest."

    def forward(self, pool: Pool) -> Step:
        return Step(pool.distances, pool.soft_assignments(), torch.ones_like(pool.distances))
