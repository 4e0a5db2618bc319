"""What a project's examples teach, and the answer for a new picture."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from protolab.classifier import PrototypeClassifier
from protolab.encoders import Encoder
from protolab.workspace.cards import Card, embed_cards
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


class ProjectModel:
    """A classifier fitted on the classes that have examples, with the pool as unlabeled."""

    def __init__(self, project: Project, encoder: Encoder) -> None:
        self.project, self.encoder = project, encoder
        self.classes = tuple(taught for taught in project.classes if taught.examples)
        self.pictures = project.examples + project.pool
        labels = [label for label, taught in enumerate(self.classes) for _ in taught.examples]
        self.labels = np.array(labels + [UNLABELED] * len(project.pool), dtype=int)
        self.vectors = embed_cards(encoder, [picture.card for picture in self.pictures])
        self.classifier = None
        if len(self.classes) >= 2:
            self.classifier = PrototypeClassifier(encoder=encoder).fit(self.vectors, self.labels)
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
        return Answer(vectors[0], tuple(ranked), tuple(neighbours))
