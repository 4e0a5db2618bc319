"""Finding a data set by its name, or by the path of a folder with one sub-folder per class."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from protolab.data.dataset import Dataset
from protolab.data.folders import read_examples
from protolab.data.pictures import Picture
from protolab.errors import InputError, check_choice, counted

SPLITS = ("train", "val", "test")
VALIDATION_SHARE = 0.2  # of the classes, where the data has no split of its own

# Each is a function of the split, imported when it is first used.
DATASETS = {
    "omniglot": "protolab.data.omniglot:omniglot_dataset",
    "quickdraw": "protolab.data.quickdraw:quickdraw_dataset",
    "cub": "protolab.data.cub:cub_dataset",
    "miniimagenet": "protolab.data.miniimagenet:miniimagenet_dataset",
    "doodles": "protolab.data.doodles:doodle_dataset",
    "digits": "protolab.data.digits:digits_dataset",
}


def load_dataset(source: str | os.PathLike[str], split: str) -> Dataset:
    """The "train", "val" or "test" classes of a named data set, a folder or a zip."""
    check_choice("split", split, SPLITS)
    if isinstance(source, str) and source in DATASETS:
        return resolve_name(DATASETS[source])(split)
    path = Path(source)
    if not path.exists():
        raise InputError(
            f"No data set {str(source)!r}: give a folder or zip with one sub-folder per class, "
            f"or one of {', '.join(DATASETS)}."
        )
    return split_classes(path.resolve().name, read_examples(path).classes, split)


def split_classes(name: str, classes: Mapping[str, Sequence[Picture]], split: str) -> Dataset:
    """For data with no split of its own: all of it is scored, and training holds classes out."""
    if split == "test":
        return Dataset.from_classes(name, classes)
    if len(classes) < 4:
        raise InputError(
            f"Training needs 4 classes (2 to learn from and 2 to validate on), but {name} has "
            f"{counted(len(classes), 'class', 'classes')}."
        )
    names = sorted(classes)
    order = np.random.default_rng(0).permutation(len(names))
    held_out, kept = np.split(order, [max(2, round(VALIDATION_SHARE * len(names)))])
    chosen = [names[index] for index in sorted(held_out if split == "val" else kept)]
    return Dataset.from_classes(name, {label: classes[label] for label in chosen})
