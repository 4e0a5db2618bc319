"""Guarded refinement: estimate how much of the pool is junk, and trust it accordingly."""

import math

import torch
from torch import nn

from protolab.methods.method import Method, Pool, Step

ROUNDS = 5


class Guarded(Method):
    title = "Guarded"
    summary = "Estimates how much of the pool is junk, and trusts each picture accordingly."
    mask_equation = "σ(evidence + prior) = σ({evidence:.2f} + {prior:.2f})"

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Parameter(torch.tensor(0.0))
        self.distinct = nn.Parameter(torch.tensor(-0.5))
        self.offset = nn.Parameter(torch.tensor(2.0))
        self.unsure = nn.Parameter(torch.tensor(0.0))

    def forward(self, pool: Pool) -> Step:
        size, way = pool.distances.shape[-2:]
        width = 1 + 1 / pool.counts[..., None, :]
        to_origin = pool.distance(pool.points, pool.origin)
        gap = self.distinct.exp() * to_origin - 2 * self.near.exp() * pool.distances / width
        odds = gap / pool.temperature + self.offset - self.unsure * width.log()
        evidence = odds.logsumexp(dim=-1, keepdim=True) - math.log(way)
        share = torch.full_like(evidence[..., :1, :], 0.5)
        for _ in range(ROUNDS):
            prior = -share.logit()
            real = (evidence + prior).sigmoid()
            share = ((1 - real).sum(dim=-2, keepdim=True) + 1) / (size + 2)
        details = {"evidence": evidence, "prior": prior, "junk_share": share}
        return Step(pool.distances, pool.soft_assignments(), real.expand_as(odds), details)
