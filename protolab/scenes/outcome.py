"""What a refinement did to a scene, step by step, as plain arrays."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from protolab.classifier import PrototypeClassifier
from protolab.data.episodes import JUNK
from protolab.encoders import Encoder
from protolab.methods.refine import Trace
from protolab.methods.settings import Settings
from protolab.scenes.scene import Scene
from protolab.workspace.cards import embed_cards


@dataclass(frozen=True)
class Outcome:
    scene: Scene
    encoder: Encoder
    settings: Settings

    @cached_property
    def vectors(self) -> NDArray[np.float64]:
        """The embedding of each of `scene.members`."""
        cards = [member.item.card for member in self.scene.members]
        return embed_cards(self.encoder, cards).astype(float)

    @cached_property
    def trace(self) -> Trace:
        labels = [member.label for member in self.scene.support + self.scene.pool]
        model = PrototypeClassifier(self.encoder, **asdict(self.settings))
        return model.fit(self.vectors[: len(labels)], labels).trace_

    @cached_property
    def answers(self) -> NDArray[np.float64]:
        """Each query's probabilities, before any step and after each: (steps + 1, Q, N)."""
        queries = torch.from_numpy(self.vectors[len(self.vectors) - len(self.scene.queries) :])
        steps = range(len(self.trace.prototypes))
        return torch.stack(
            [self.trace.log_probabilities(queries, at).exp() for at in steps]
        ).numpy()

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        """(steps + 1, Q)."""
        return self.answers.argmax(axis=-1) == [member.truth for member in self.scene.queries]

    @cached_property
    def is_junk(self) -> NDArray[np.bool_]:
        """(M,)."""
        return np.array([member.truth == JUNK for member in self.scene.pool], dtype=bool)

    @property
    def distance_name(self) -> str:
        return self.settings.distance or self.encoder.spec.distance

    def nearest(self, step: int) -> NDArray[np.intp]:
        """The class of each member's nearest prototype."""
        return self.trace.distances(torch.from_numpy(self.vectors), step).argmin(dim=-1).numpy()

    def fixed(self, step: int) -> NDArray[np.bool_]:
        return self.right[step] & ~self.right[0]

    def broken(self, step: int) -> NDArray[np.bool_]:
        return self.right[0] & ~self.right[step]

    def junk_in_prototypes(self, step: int) -> NDArray[Any]:
        """The share of each prototype's weight that distractors hold after `step` steps, (N,)."""
        if step == 0:
            return np.zeros(len(self.scene.classes))
        weights = self.trace.steps[step - 1].weights.numpy()
        return weights[self.is_junk].sum(axis=0) / self.trace.counts[step].numpy()
