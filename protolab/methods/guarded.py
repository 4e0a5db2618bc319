"""Guarded refinement: ProtoLab's own method, built so that junk can't hurt it."""

import torch
from torch import Tensor, nn

from protolab.methods.distances import squared_euclidean
from protolab.methods.likeness import any_class
from protolab.methods.method import Method, Pool, Step
from protolab.methods.prototypes import log_probabilities

CANDIDATE_SHARES = 50  # 1%, 3%, ... 99%
# Where calibration starts, and what vectors with no encoder get.
GENERIC = {
    "sharpness": 1.6,
    "fairness": 4.5,
    "strictness": 7.0,
    "margin": 0.3,
    "wariness": 1.1,
    "caution": 0.17,
}
HEAD_START = 0.01  # the weight that a class may gain although another gains none
TINY = 1e-30  # stands in for a distance of zero


def junk_share(odds: Tensor) -> Tensor:
    """The mean of all junk shares, each weighted by how well it explains the pool.

    odds (..., M, N) -> (..., 1, 1). A small pool proves little, so its estimate stays near ½.
    """
    shares = (torch.arange(CANDIDATE_SHARES).to(odds) + 0.5) / CANDIDATE_SHARES
    as_junk, as_real = shares.log(), (1 - shares).log() + any_class(odds)[..., None]
    posterior = torch.logaddexp(as_junk, as_real).sum(dim=-2, keepdim=True).softmax(dim=-1)
    return (posterior * shares).sum(dim=-1, keepdim=True)


def clarity(distances: Tensor) -> Tensor:
    """How many times further a picture is from the other classes than from this one, as a log.

    (..., M, N) both. It is a ratio, so it suits data that lies closer together than usual.
    """
    others = (distances.sum(dim=-1, keepdim=True) - distances) / max(1, distances.shape[-1] - 1)
    return (others + TINY).log() - (distances + TINY).log()


def drift(points: Tensor, means: Tensor) -> Tensor:
    """How far the pool's middle is from the classes' middle, where chance alone gives about 1.

    points (..., M, D), means (..., N, D) -> (..., 1, 1). Junk and missing classes both raise it.
    """
    size, way = points.shape[-2], means.shape[-2]
    middle = means.mean(dim=-2, keepdim=True)
    variance = squared_euclidean(means, middle).sum(dim=-2, keepdim=True) / max(1, way - 1)
    gap = squared_euclidean(points.mean(dim=-2, keepdim=True), middle)
    return gap / (torch.where(variance > 0, variance, 1) * (1 / way + 1 / size))


class Guarded(Method):
    """Shares the pool out, admits what is clear beyond doubt, and keeps the classes in step."""

    title = "Guarded"
    summary = "Checks the pool against the examples, and the worse it fits, the less it lets in."
    assignment_equation = "softmax(−{sharpness:.2f} d/T − crowding of {crowding:.2f})"
    mask_equation = (
        "σ({strictness:.1f} (clarity − doubt)) × pace"
        " = σ({strictness:.1f} × ({clarity:.2f} − {doubt:.2f})) × {pace:.2f}"
    )
    expects_any_pool = True

    def __init__(self) -> None:
        super().__init__()
        self.log_strengths = nn.Parameter(torch.tensor([*GENERIC.values()]).log())

    def forward(self, pool: Pool) -> Step:
        sharpness, fairness, strictness, margin, wariness, caution = self.log_strengths.exp()
        shots = pool.shots[..., None, :]

        # Share out. An example that is near to everything would take too much, so a crowded
        # class needs a picture to be that much nearer.
        scores = log_probabilities(sharpness * pool.distances, pool.temperature)
        crowding = fairness * (shots + scores.exp().sum(dim=-2, keepdim=True)).log()
        assignments = (scores - crowding).softmax(dim=-1)

        # Admit. Doubt grows as the pool drifts off and as its junk outnumbers the examples.
        # The moving prototypes have no say here, so junk that got in can't vouch for more.
        share, off_centre = junk_share(pool.likeness(pool.points)), drift(pool.points, pool.means)
        junk_per_example = share * pool.points.shape[-2] / shots.sum(dim=-1, keepdim=True)
        doubt = (
            margin + wariness * ((1 + off_centre) / 2).log() + caution * junk_per_example.log1p()
        )
        clear = clarity(pool.distance(pool.points, pool.means))
        admitted = (strictness * (clear - doubt)).sigmoid()

        # Keep in step. A prototype that grows alone loses its noise first, which brings it nearer
        # to every query. So each class gains only as much as the slowest.
        gains = HEAD_START + (assignments * admitted).sum(dim=-2, keepdim=True)
        pace = gains.amin(dim=-1, keepdim=True) / gains

        details = {"junk_share": share, "drift": off_centre, "clarity": clear, "doubt": doubt}
        details |= {"pace": pace, "crowding": crowding}
        details |= {"sharpness": sharpness, "strictness": strictness}
        return Step(pool.distances, assignments, admitted * pace, details)
