"""What a project's examples teach, and the answer for a new picture."""

from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray

from protolab.classifier import UNKNOWN_THRESHOLD, PrototypeClassifier
from protolab.encoders import Encoder
from protolab.evaluation.review import leave_one_out
from protolab.workspace.cards import Card, embed_cards, embed_usable
from protolab.workspace.jobs import Progress
from protolab.workspace.project import Project, SavedPicture, TaughtClass

NEIGHBOURS = 3
UNLABELED = -1


@dataclass(frozen=True)
class Guess:
    taught: TaughtClass
    probability: float
    distance: float  # to the class's prototype


@dataclass(frozen=True)
class Neighbour:
    taught: TaughtClass
    example: SavedPicture
    distance: float


@dataclass(frozen=True)
class Answer:
    """Both lists are empty until two classes have examples."""

    vector: NDArray[np.float32]
    guesses: tuple[Guess, ...] = ()  # the likeliest first
    neighbours: tuple[Neighbour, ...] = ()  # the nearest first
    unknown_probability: float = 0.0  # that it belongs to none of the classes

    @property
    def is_unknown(self) -> bool:
        return self.unknown_probability > UNKNOWN_THRESHOLD


@dataclass(frozen=True)
class SelfCheck:
    """How each example fares when it is classified by all the others."""

    right: int
    total: int
    suspects: dict[int, TaughtClass]  # by an example's id, the class that it looks more like
    fair_accuracy: float  # allowing for the left-out example's class being one short


class ProjectModel:
    """A classifier fitted on the classes that have examples, with the pool as unlabeled.

    Pictures that the encoder can't use are left out, with their causes in `left_out`.
    """

    def __init__(
        self, project: Project, encoder: Encoder, progress: Progress | None = None
    ) -> None:
        cards = [picture.card for picture in project.examples + project.pool]
        vectors, self.left_out = embed_usable(encoder, cards, progress or Progress())
        project = _keeping(project, vectors)
        self.project, self.encoder = project, encoder
        self.classes = tuple(taught for taught in project.classes if taught.examples)
        self.pictures = project.examples + project.pool
        labels = [label for label, taught in enumerate(self.classes) for _ in taught.examples]
        self.labels = np.array(labels + [UNLABELED] * len(project.pool), dtype=int)
        self.vectors = np.array([vectors[each.card] for each in self.pictures], np.float32).reshape(
            len(self.pictures), encoder.dimensions
        )
        self.classifier = None
        if len(self.classes) >= 2:
            self.classifier = PrototypeClassifier(encoder=encoder).fit(self.vectors, self.labels)
        self.check = self._check(len(labels))
        self._examples = torch.from_numpy(self.vectors[: len(labels)]).double()

    def answer(self, card: Card) -> Answer:
        vectors = embed_cards(self.encoder, [card])
        if self.classifier is None:
            return Answer(vectors[0])
        trace, query = self.classifier.trace_, torch.from_numpy(vectors).double()
        probabilities = self.classifier.predict_proba(vectors)[0].tolist()
        guesses = map(Guess, self.classes, probabilities, trace.distances(query)[0].tolist())
        distances = trace.distance(query, self._examples)[0].numpy()
        neighbours = (
            Neighbour(self.classes[self.labels[row]], self.pictures[row], float(distances[row]))
            for row in distances.argsort(kind="stable")[:NEIGHBOURS]
        )
        ranked = sorted(guesses, key=lambda guess: guess.distance)
        unknown = float(self.classifier.predict_unknown_proba(vectors)[0])
        return Answer(vectors[0], tuple(ranked), tuple(neighbours), unknown)

    def _check(self, examples: int) -> SelfCheck | None:
        review = leave_one_out(
            self.vectors[:examples], self.labels[:examples], self.encoder.learner
        )
        if review is None:
            return None
        suspects = {
            self.pictures[suspect.index].id: self.classes[suspect.looks_like]
            for suspect in review.suspects
        }
        return SelfCheck(review.right, review.count, suspects, review.fair_accuracy)


def _keeping(project: Project, cards: Container[Card]) -> Project:
    def kept(pictures: tuple[SavedPicture, ...]) -> tuple[SavedPicture, ...]:
        return tuple(picture for picture in pictures if picture.card in cards)

    classes = tuple(replace(taught, examples=kept(taught.examples)) for taught in project.classes)
    return replace(project, classes=classes, pool=kept(project.pool))
