"""Prototypical networks (Snell et al. 2017): class means, class probabilities and the loss."""

from torch import Tensor


def class_means(points: Tensor, weights: Tensor) -> Tensor:
    """Each class's weighted mean: its prototype.

    points (..., S, D), weights (..., S, N) -> (..., N, D). One-hot weights give the plain means.
    """
    return weights.mT @ points / weights.sum(dim=-2)[..., None]


def log_probabilities(distances: Tensor, temperature: Tensor | float) -> Tensor:
    """log P(class | point): the nearer a prototype, the likelier its class. (..., Q, N) both."""
    # The nearest is moved to zero first, so that a tiny temperature can't overflow.
    gaps = distances - distances.detach().amin(dim=-1, keepdim=True)
    return (-gaps / temperature).log_softmax(dim=-1)


def prototype_loss(log_probs: Tensor, labels: Tensor) -> Tensor:
    """The mean of −log P(true class). log_probs (..., Q, N), labels (..., Q)."""
    return -log_probs.gather(-1, labels[..., None]).mean()
