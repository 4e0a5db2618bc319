"""Masked soft k-means (Ren et al. 2018, section 3.1.3)."""

import torch
from torch import Tensor, nn

from protolab.methods.method import Method, Pool, Step

STATISTICS = ("min", "max", "variance", "skew", "kurtosis")
# The network's outputs are squashed into these ranges, so that a mask always falls with distance.
MAX_BETA, MAX_GAMMA = 2.0, 30.0


def normalize_distances(distances: Tensor) -> Tensor:
    """d̃: each distance over its class's mean distance to the pool. (..., M, N) both."""
    mean = distances.mean(dim=-2, keepdim=True)
    return distances / torch.where(mean > 0, mean, 1)


def soft_threshold(normalized: Tensor, beta: Tensor, gamma: Tensor) -> Tensor:
    """The mask: normalized (..., M, N), beta and gamma (..., N) -> (..., M, N)."""
    return (-gamma[..., None, :] * (normalized - beta[..., None, :])).sigmoid()


def pool_statistics(normalized: Tensor) -> Tensor:
    """The five `STATISTICS` of each class's distances: (..., M, N) -> (..., N, 5)."""
    variance, mean = torch.var_mean(normalized, dim=-2, correction=0, keepdim=True)
    standard = (normalized - mean) / variance.clamp(min=1e-10).sqrt()
    skew, excess_kurtosis = standard.pow(3).mean(dim=-2), standard.pow(4).mean(dim=-2) - 3
    lowest, highest = normalized.aminmax(dim=-2)
    return torch.stack([lowest, highest, variance.squeeze(-2), skew, excess_kurtosis], dim=-1)


class MaskedSoftKMeans(Method):
    """m = σ(−γ (d̃ − β)): a soft threshold β, of slope γ, on the normalized distance d̃."""

    title = "Masked soft k-means"
    summary = "Each class masks out the pictures that are far from it, compared with the rest."
    mask_equation = "σ(−γ (d̃ − β)) = σ(−{gamma:.1f} × ({normalized:.3f} − {beta:.3f}))"

    def __init__(self) -> None:
        super().__init__()
        hidden, output = nn.Linear(len(STATISTICS), 20), nn.Linear(20, 2)
        # Until it is fitted, the network gives every pool the same sensible (β, γ).
        nn.init.zeros_(output.weight)
        output.bias = nn.Parameter(torch.logit(torch.tensor([1 / MAX_BETA, 8 / MAX_GAMMA])))
        self.network = nn.Sequential(hidden, nn.Tanh(), output)

    def forward(self, pool: Pool) -> Step:
        normalized = normalize_distances(pool.distances)
        statistics = pool_statistics(normalized.detach())
        if pool.settings.mask is None:
            ranges = statistics.new_tensor([MAX_BETA, MAX_GAMMA])
            thresholds = self.network(statistics).sigmoid() * ranges
        else:
            thresholds = statistics.new_tensor(pool.settings.mask).expand(*pool.shots.shape, 2)
        beta, gamma = thresholds.unbind(dim=-1)
        masks = soft_threshold(normalized, beta, gamma)
        details = {"normalized": normalized, "statistics": statistics, "beta": beta, "gamma": gamma}
        return Step(pool.distances, pool.soft_assignments(), masks, details)
