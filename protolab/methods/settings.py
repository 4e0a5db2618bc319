"""What a user can choose about a refinement. This file loads without torch."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from protolab.errors import InputError, check_choice

# The registry: a line here puts a method in every page, command and calibration.
METHODS = {
    "none": "protolab.methods.none:NoRefinement",
    "hard": "protolab.methods.hard:HardKMeans",
    "soft": "protolab.methods.soft:SoftKMeans",
    "cluster": "protolab.methods.cluster:DistractorCluster",
    "masked": "protolab.methods.masked:MaskedSoftKMeans",
    "guarded": "protolab.methods.guarded:Guarded",
}
DISTANCES = ("euclidean", "cosine", "manhattan", "mahalanobis")
DEFAULT_METHOD = "guarded"
DEFAULT_STEPS = 1


@dataclass(frozen=True)
class Settings:
    """None leaves a value to the calibration. Numbers apply to the vectors as given."""

    method: str = DEFAULT_METHOD
    distance: str | None = None
    steps: int = DEFAULT_STEPS
    temperature: float | None = None
    radius: float | None = None
    mask: tuple[float, float] | None = None  # (beta, gamma)

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if self.distance is not None:
            check_choice("distance", self.distance, DISTANCES)
        if not isinstance(self.steps, Integral) or self.steps < 0:
            raise InputError(f"steps must be a whole number from 0 up, not {self.steps!r}.")
        for name, value in (("temperature", self.temperature), ("radius", self.radius)):
            if value is not None and not (_is_finite(value) and value > 0):
                raise InputError(f"{name} must be a number above 0, not {value!r}.")
        if self.mask is not None and not _is_finite_pair(self.mask):
            raise InputError(f"mask must be two numbers (beta, gamma), not {self.mask!r}.")


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _is_finite_pair(value: Any) -> bool:
    return hasattr(value, "__len__") and len(value) == 2 and all(map(_is_finite, value))
