"""What a run learns from: one data set's training and validation classes, prepared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from protolab.data.cache import prepared
from protolab.data.dataset import Dataset
from protolab.data.datasets import DATASETS, load_dataset
from protolab.data.pictures import read_picture
from protolab.data.turns import PixelSet
from protolab.encoders.preprocessing import Preprocessing

Splits = tuple[Dataset, Dataset]  # training classes and validation classes

MIXTURES = {"drawings": "omniglot+quickdraw"}
DRAWN = ("omniglot", "quickdraw", "doodles", "digits")
PAPER_SHARE = 0.6  # of a drawing's pixels are about as grey as its middle one


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    train: PixelSet
    validation: PixelSet

    @classmethod
    def prepare(
        cls,
        splits: Splits,
        preprocessing: Preprocessing,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        train, validation = (
            PixelSet(prepared(data, preprocessing, progress), data.labels, data.class_names)
            for data in splits
        )
        return cls(splits[0].name, train, validation)


def load_splits(source: str) -> list[Splits]:
    """A data set's name, a folder, or several names joined by "+"."""
    names = MIXTURES.get(source, source).split("+")
    if not all(name in DATASETS for name in names):
        names = [source]
    return [(load_dataset(name, "train"), load_dataset(name, "val")) for name in names]


def kind_of(dataset: Dataset) -> str:
    """The preprocessing that suits these pictures: "ink" if they are mostly bare paper."""
    if dataset.name in DRAWN:
        return "ink"
    shares = []
    for picture in dataset.pictures[:: max(1, len(dataset.pictures) // 16)]:
        grey = np.asarray(read_picture(picture).convert("L").resize((128, 128)))
        shares.append(np.mean(abs(grey - np.median(grey)) < 8))
    return "ink" if np.median(shares) > PAPER_SHARE else "photo"
