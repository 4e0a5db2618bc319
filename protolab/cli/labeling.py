"""The estimator, for files of which some may be unusable and classes of any name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from protolab.classifier import PrototypeClassifier
from protolab.data.pictures import Picture, PictureError, picture_name
from protolab.encoders import Encoder
from protolab.errors import InputError, counted


class Answer(TypedDict):
    file: str
    label: str
    probabilities: dict[str, float]


class Labeler:
    def __init__(self, encoder: Encoder, on_error: Callable[[PictureError], None]) -> None:
        self.encoder, self.on_error, self.failures = encoder, on_error, 0

    def learn(
        self, classes: Mapping[str, Sequence[Picture]], pool: Sequence[Picture], **settings: Any
    ) -> None:
        embedded = {name: self._embed(pictures)[1] for name, pictures in classes.items()}
        _check_classes({name: len(vectors) for name, vectors in embedded.items()})
        parts = [*embedded.values(), self._embed(pool)[1]]
        # Classes go in as numbers, so that no name can be mistaken for "unlabeled".
        labels = np.repeat([*range(len(classes)), -1], [len(part) for part in parts])
        self.class_names = list(classes)
        self.model = PrototypeClassifier(self.encoder, **settings).fit(np.vstack(parts), labels)

    def label(self, pictures: Sequence[Picture]) -> list[Answer]:
        files, vectors = self._embed(pictures)
        if not files:
            return []
        return [
            Answer(
                file=file,
                label=self.class_names[row.argmax()],
                probabilities=dict(zip(self.class_names, row.tolist(), strict=True)),
            )
            for file, row in zip(files, self.model.predict_proba(vectors), strict=True)
        ]

    def _embed(self, pictures: Sequence[Picture]) -> tuple[list[str], NDArray[np.float32]]:
        """The names and embeddings of the pictures that can be used."""
        names: list[str] = []

        def usable() -> Iterator[NDArray[np.uint8]]:
            for picture in pictures:
                try:
                    yield self.encoder.prepare(picture)
                    names.append(picture_name(picture))
                except PictureError as error:
                    self.failures += 1
                    self.on_error(error)

        return names, self.encoder.embed_prepared(usable())


def _check_classes(sizes: Mapping[str, int]) -> None:
    found = ", ".join(f"{name!r} has {counted(size, 'picture')}" for name, size in sizes.items())
    if len(sizes) < 2:
        raise InputError(
            "Telling classes apart takes at least two, each in a sub-folder of its own, but "
            + (f"there is only one: {found}." if sizes else "there are no such sub-folders.")
        )
    if empty := [name for name, size in sizes.items() if not size]:
        raise InputError(f"Class {empty[0]!r} needs at least 1 usable picture ({found}).")
