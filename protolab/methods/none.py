"""No refinement: the plain prototypes of Snell et al. 2017."""

import torch

from protolab.methods.method import Method, Pool, Step


class NoRefinement(Method):
    title = "No refinement"
    summary = "Unlabeled pictures are ignored."
    mask_equation = "ignored"

    def forward(self, pool: Pool) -> Step:
        return Step(pool.distances, pool.soft_assignments(), torch.zeros_like(pool.distances))
