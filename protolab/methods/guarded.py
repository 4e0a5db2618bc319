"""Guarded refinement: ProtoLab's own method, built so that junk can't hurt it."""

import torch
from torch import Tensor, nn

from protolab.methods.likeness import any_class
from protolab.methods.method import Method, Pool, Step
from protolab.methods.prototypes import log_probabilities

CANDIDATE_SHARES = 50  # 1%, 3%, ... 99%
# Where calibration starts, and what vectors with no encoder get.
GENERIC = {
    "sharpness": 1.3,
    "fairness": 1.0,
    "trust": 1.0,
    "rivalry": 0.3,
    "caution": 0.7,
    "brake": 0.02,
    "patience": 2.5,
}


def junk_share(odds: Tensor) -> Tensor:
    """The mean of all junk shares, each weighted by how well it explains the pool.

    odds (..., M, N) -> (..., 1, 1). A small pool proves little, so its estimate stays near ½.
    """
    shares = (torch.arange(CANDIDATE_SHARES).to(odds) + 0.5) / CANDIDATE_SHARES
    as_junk, as_real = shares.log(), (1 - shares).log() + any_class(odds)[..., None]
    posterior = torch.logaddexp(as_junk, as_real).sum(dim=-2, keepdim=True).softmax(dim=-1)
    return (posterior * shares).sum(dim=-1, keepdim=True)


class Guarded(Method):
    """Shares the pool out evenly, admits what looks like a class, and moves with care."""

    title = "Guarded"
    summary = "Estimates how much of the pool is junk, and the more it finds, the less it lets in."
    assignment_equation = "softmax(−{sharpness:.2f} d/T − crowding), with crowding {handicap:.2f}"
    mask_equation = "σ(likeness − doubt) × pace = σ({likeness:.2f} − {doubt:.2f}) × {pace:.2f}"
    expects_any_pool = True

    def __init__(self) -> None:
        super().__init__()
        self.log_constants = nn.Parameter(torch.tensor([*GENERIC.values()]).log())
        self.offset = nn.Parameter(torch.tensor(0.0))

    def forward(self, pool: Pool) -> Step:
        sharpness, fairness, trust, rivalry, caution, brake, patience = self.log_constants.exp()
        shots = pool.shots[..., None, :]

        # Share out. An example that is near to everything would take too much, so a crowded
        # class needs a picture to be that much nearer.
        scores = log_probabilities(sharpness * pool.distances, pool.temperature)
        handicap = fairness * (shots + scores.exp().sum(dim=-2, keepdim=True)).log()
        assignments = (scores - handicap).softmax(dim=-1)

        # Admit what looks like this class's examples more than like junk or another class's,
        # by a margin that grows with the junk share.
        odds = pool.likeness(pool.points)
        share = junk_share(odds)
        likeness = trust * odds + rivalry * odds.log_softmax(dim=-1)
        doubt = caution * share.logit() + self.offset
        admitted = (likeness - doubt).sigmoid()

        # Move with care. However large a doubtful pool is, it must not swamp the examples.
        gains = (assignments * admitted).sum(dim=-2, keepdim=True)
        braked = 1 / (1 + brake * share / (1 - share) * gains / shots)
        # Averaging n pictures leaves 1/n of their noise, and a prototype with less noise is nearer
        # to every query. So no class may run far ahead of the slowest.
        noise = 1 / (shots + braked * gains)
        pace = braked * (patience * (noise - noise.amax(dim=-1, keepdim=True))).exp()

        details = {"junk_share": share, "likeness": likeness, "doubt": doubt, "pace": pace}
        details |= {"sharpness": sharpness, "handicap": handicap}
        return Step(pool.distances, assignments, admitted * pace, details)
