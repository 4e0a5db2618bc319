"""Distances from points (..., M, D) to prototypes (..., N, D), as (..., M, N)."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import normalize

from protolab.methods.prototypes import class_means

Distance = Callable[[Tensor, Tensor], Tensor]

# How far Mahalanobis shrinks the support's covariance toward a sphere of the same total variance.
SHRINKAGE = 0.5


def squared_euclidean(points: Tensor, prototypes: Tensor) -> Tensor:
    # Expanding the square makes this one matrix product. Far from the origin the expansion
    # would cancel its digits away, so measure from one of the prototypes.
    anchor = prototypes[..., :1, :].detach()
    points, prototypes = points - anchor, prototypes - anchor
    lengths = points.square().sum(-1)[..., :, None] + prototypes.square().sum(-1)[..., None, :]
    return (lengths - 2 * points @ prototypes.mT).clamp(min=0)


def cosine(points: Tensor, prototypes: Tensor) -> Tensor:
    similarity = normalize(points, dim=-1) @ normalize(prototypes, dim=-1).mT
    return (1 - similarity).clamp(min=0)


def manhattan(points: Tensor, prototypes: Tensor) -> Tensor:
    return torch.cdist(points, prototypes, p=1)


def mahalanobis(points: Tensor, prototypes: Tensor, nuisance: Tensor) -> Tensor:
    """Squared Euclidean, less the part that lies along the `nuisance_directions`."""
    excused = squared_euclidean(points @ nuisance.mT, prototypes @ nuisance.mT)
    return (squared_euclidean(points, prototypes) - excused).clamp(min=0)


def nuisance_directions(support: Tensor, one_hot: Tensor) -> Tensor:
    """Rows U along which examples of one class differ, such that I − UᵀU = λ(λI + RᵀR)⁻¹.

    R holds the examples less their class means, so λI + RᵀR is the shrunk within-class
    covariance, up to a factor. Woodbury's identity keeps the work to the smaller of S and D.
    At one shot R is zero, and so is U.
    """
    residuals = support - one_hot @ class_means(support, one_hot)
    examples, features = residuals.shape[-2:]
    scatter = residuals.square().sum((-2, -1), keepdim=True)
    ridge = torch.where(scatter > 0, scatter, 1) / features * SHRINKAGE / (1 - SHRINKAGE)
    if examples > features:
        residuals = torch.linalg.qr(residuals).R  # fewer rows, the same RᵀR
    identity = torch.eye(residuals.shape[-2], dtype=support.dtype, device=support.device)
    factor = torch.linalg.cholesky(ridge * identity + residuals @ residuals.mT)
    return torch.linalg.solve_triangular(factor, residuals, upper=False)


def make_distance(name: str, support: Tensor, one_hot: Tensor) -> Distance:
    """The named distance. Only Mahalanobis learns from the support."""
    if name == "mahalanobis":
        return partial(mahalanobis, nuisance=nuisance_directions(support, one_hot))
    return {"euclidean": squared_euclidean, "cosine": cosine, "manhattan": manhattan}[name]
