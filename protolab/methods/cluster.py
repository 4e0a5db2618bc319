"""Soft k-means with a distractor cluster (Ren et al. 2018, section 3.1.2)."""

import torch
from torch import Tensor, nn

from protolab.methods.method import Method, Pool, Step


class DistractorCluster(Method):
    """A softmax over N + 1 clusters of −d / (T r²) − A(r), with A(r) = ½ log 2π + log r.

    The classes have r = 1, and ½ log 2π cancels. That softmax is the soft assignment among
    the N classes times the chance of being in any of them, which serves as the mask.
    """

    title = "Distractor cluster"
    summary = "One extra, wide cluster in the middle catches what fits no class."
    mask_equation = "σ(classes’ score − junk’s score) = σ({any_class:.2f} − {distractor:.2f})"

    def __init__(self) -> None:
        super().__init__()
        # A timid start. With many features every point is nearer to the middle than to any
        # one example, so a wider or likelier cluster would swallow the whole pool.
        self.log_radius = nn.Parameter(torch.tensor(0.0))
        self.offset = nn.Parameter(torch.tensor(-3.0))

    def forward(self, pool: Pool) -> Step:
        offset: Tensor
        if pool.settings.radius is None:
            radius, offset, centre = self.log_radius.exp(), self.offset, pool.origin
        else:  # the paper's plain equation
            radius, offset = pool.points.new_tensor([pool.settings.radius, 0]).unbind()
            centre = torch.zeros_like(pool.origin)
        to_centre = pool.distance(pool.points, centre)
        distractor = -to_centre / (pool.temperature * radius**2) - radius.log() + offset
        any_class = (-pool.distances / pool.temperature).logsumexp(dim=-1, keepdim=True)
        masks = (any_class - distractor).sigmoid().expand_as(pool.distances)
        details = {"radius": radius, "any_class": any_class, "distractor": distractor}
        return Step(pool.distances, pool.soft_assignments(), masks, details)
