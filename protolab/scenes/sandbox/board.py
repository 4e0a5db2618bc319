"""Everything on the Sandbox page, as one immutable value that JSON can hold."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor

from protolab.classifier import PrototypeClassifier
from protolab.errors import InputError
from protolab.methods.settings import Settings

REACH = (8.0, 4.0)  # the board runs this far each way from the origin
NAMES = "ABCDEF"  # of the classes
MOST_POINTS = 300

Role = Literal["example", "unlabeled", "distractor"]
View = Literal["Prototypes", "k-means", "Mixture"]


@dataclass(frozen=True)
class Point:
    """An unlabeled point may know its true class. That is for scoring: no method sees it."""

    x: Annotated[float, Field(ge=-REACH[0], le=REACH[0])]
    y: Annotated[float, Field(ge=-REACH[1], le=REACH[1])]
    role: Role
    label: Annotated[int, Field(ge=0, lt=len(NAMES))] | None = None

    def __post_init__(self) -> None:
        if self.role == "example" and self.label is None:
            raise InputError("An example needs a label.")


Points = Annotated[tuple[Point, ...], Field(max_length=MOST_POINTS)]


@dataclass(frozen=True)
class Board:
    """`pydantic.TypeAdapter(Board)` writes it as JSON, and checks it on the way back."""

    preset: str
    points: Points
    view: View = "Prototypes"
    settings: Settings = field(default_factory=lambda: Settings("soft", "euclidean", steps=3))
    k: Annotated[int, Field(ge=2, le=len(NAMES))] = 3
    start: Annotated[int, Field(ge=0)] = 0  # the seed of k-means' first centres

    @property
    def places(self) -> Tensor:
        return torch.tensor([(p.x, p.y) for p in self.points], dtype=torch.float64).reshape(-1, 2)

    @property
    def classes(self) -> list[int]:
        """The labels that have an example, in the order of their prototypes."""
        return sorted({p.label or 0 for p in self.points if p.role == "example"})

    def having(self, role: Role) -> Tensor:
        return torch.tensor([point.role == role for point in self.points], dtype=torch.bool)

    def fit(self, settings: Settings) -> PrototypeClassifier:
        if len(self.classes) < 2:
            raise InputError("Pick a class above and click the board: two classes need an example.")
        labels = [point.label if point.role == "example" else None for point in self.points]
        return PrototypeClassifier(**vars(settings)).fit(self.places.numpy(), labels)
