"""A project as it stood at one moment. It never changes, and holds no picture's bytes."""

from dataclasses import dataclass

from protolab.workspace.cards import Card


@dataclass(frozen=True)
class SavedPicture:
    id: int
    name: str
    card: Card
    generated: bool  # made by ProtoLab, not by a person


@dataclass(frozen=True)
class TaughtClass:
    id: int
    name: str
    slot: int  # decides its colour and shape
    examples: tuple[SavedPicture, ...]


@dataclass(frozen=True)
class Removal:
    id: int
    description: str


@dataclass(frozen=True, eq=False)
class Project:
    """Compared by identity: a workspace hands out the same object until something changes."""

    id: int
    name: str
    classes: tuple[TaughtClass, ...]
    pool: tuple[SavedPicture, ...]  # the unlabeled pictures
    last_removal: Removal | None  # what undo would bring back
    encoder: str | None = None  # the user's choice, if they made one

    @property
    def examples(self) -> tuple[SavedPicture, ...]:
        return tuple(example for taught in self.classes for example in taught.examples)
