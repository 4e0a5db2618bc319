"""The photos that choose and calibrate the photo encoders. No test class is among them."""

import numpy as np

from protolab.data.dataset import Dataset
from protolab.data.datasets import load_dataset
from protolab.data.pictures import read_picture
from protolab.training.staged import STAGES, staged_dataset

BIRDS_FOR_VALIDATION = ()


def validation_sets() -> list[Dataset]:
    objects = _sample("miniImageNet", load_dataset("miniimagenet", "val"), each=20)
    scenery = _sample("scenery", load_dataset("miniimagenet", "train"), each=3)
    photos = [read_picture(picture).convert("RGB") for picture in scenery.pictures]
    return [objects, *(staged_dataset(name, photos) for name in STAGES)]


def _sample(name: str, data: Dataset, each: int) -> Dataset:
    classes = {
        label: [data.pictures[index] for index in np.flatnonzero(data.labels == number)[:each]]
        for number, label in enumerate(data.class_names)
    }
    return Dataset.from_classes(name, classes)
