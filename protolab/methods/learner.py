"""Everything that comes after the embedding, with the few parameters that calibration fits."""

import math

import torch
from torch import Tensor, nn

from protolab.methods.distances import Distance, make_distance
from protolab.methods.method import method_class
from protolab.methods.refine import Trace, refine
from protolab.methods.settings import DISTANCES, METHODS, Settings

# With no encoder, T is this share of the examples' mean distance from their middle.
# Manhattan distances are not squared, so they differ less and need a sharper softmax.
GENERIC_TEMPERATURES = {"euclidean": 0.25, "cosine": 0.25, "manhattan": 0.15, "mahalanobis": 0.25}


class Calibration(nn.Module):
    """One distance's temperature, and each method's parameters for that distance."""

    def __init__(self, distance: str) -> None:
        super().__init__()
        self.log_temperature = nn.Parameter(torch.tensor(math.log(GENERIC_TEMPERATURES[distance])))
        self.methods = nn.ModuleDict({name: method_class(name)() for name in METHODS})


class Learner(nn.Module):
    """Turns an episode's vectors into a trace. The estimator, the trainer and the pages call it.

    An encoder's learner expects that encoder's centred embeddings. A `generic` one is for
    vectors from anywhere, and takes their middle and their scale from the episode itself.
    """

    def __init__(self, distance: str = "euclidean", generic: bool = False) -> None:
        super().__init__()
        self.default_distance, self.generic = distance, generic
        with torch.random.fork_rng(devices=[]):  # the same start each time, and no side effect
            torch.default_generator.manual_seed(0)
            self.calibrations = nn.ModuleDict({name: Calibration(name) for name in DISTANCES})

    def calibration(self, distance: str | None = None) -> Calibration:
        calibration = self.calibrations[distance or self.default_distance]
        assert isinstance(calibration, Calibration)
        return calibration

    def forward(
        self, support: Tensor, one_hot: Tensor, unlabeled: Tensor, settings: Settings
    ) -> Trace:
        """support (..., S, D), float one_hot (..., S, N), unlabeled (..., M, D)."""
        name = settings.distance or self.default_distance
        if name == "mahalanobis" and one_hot.shape[-2] == one_hot.shape[-1]:
            name = "euclidean"  # one example a class shows no spread to learn from
        calibration, distance = self.calibration(name), make_distance(name, support, one_hot)
        temperature = calibration.log_temperature.exp()
        origin = torch.zeros_like(support[..., :1, :])
        if self.generic:
            temperature = temperature * _spread(support, distance)
            origin = torch.cat([support, unlabeled], dim=-2).mean(dim=-2, keepdim=True)
        if settings.temperature is not None:
            temperature = support.new_tensor(settings.temperature)
        return refine(
            support,
            one_hot,
            unlabeled,
            method=calibration.methods[settings.method],
            distance=distance,
            temperature=temperature,
            origin=origin,
            settings=settings,
        )


def _spread(points: Tensor, distance: Distance) -> Tensor:
    """The points' mean distance from their middle, (..., 1, 1); 1 if they all coincide."""
    spread = distance(points, points.mean(dim=-2, keepdim=True)).mean(dim=-2, keepdim=True)
    return torch.where(spread > 0, spread, 1)
