"""What the board shows at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from protolab.scenes.sandbox.geometry import Line


@dataclass(frozen=True)
class Ground:
    """The prototypes, and what they make of the plane. Each part has an entry for each."""

    prototypes: Tensor
    regions: list[list[Line]]
    borders: Line
    confidence: Tensor | None = None  # the top probability, on a grid from the top left


@dataclass(frozen=True)
class Frame:
    label: str
    caption: str
    ground: int  # an index into the film's grounds
    score: str = ""
    shares: Tensor | None = None  # (points, N): how each point is shared among the prototypes
    weights: Tensor | None = None  # (points, N): how hard it pulls on each
    wrong: Sequence[int] = ()  # the points that lie in another class's region
    masks: Sequence[list[Line]] = ()  # for each prototype, where its mask is one half


@dataclass(frozen=True)
class Film:
    slots: Sequence[int]  # each prototype's class, or its cluster's number
    grounds: Sequence[Ground]
    frames: Sequence[Frame]
    note: str = ""
    densities: Sequence[list[list[Line]]] = ()  # for each prototype, contours from the inside out
    best: Sequence[Tensor] = ()  # for each, the place with the least summed distance
