"""Google's Quick, Draw! doodles, split by category."""

import json
from itertools import islice
from pathlib import Path

import numpy as np

from protolab.data.dataset import Dataset
from protolab.data.strokes import Sketch
from protolab.errors import InputError
from protolab.paths import data_folder

SOURCE = "https://github.com/googlecreativelab/quickdraw-dataset"
DRAWINGS_PER_CATEGORY = 200  # a full file holds over 100,000

VALIDATION_CATEGORIES = {
    "campfire", "car", "clarinet", "dog", "door", "grapes", "hand", "knee", "mountain", "octagon",
    "pizza", "purse", "see saw", "sheep", "skateboard", "speedboat", "sun", "telephone", "tractor",
    "yoga",
}  # fmt: skip
TEST_CATEGORIES = {
    "The Eiffel Tower", "The Great Wall of China", "The Mona Lisa", "aircraft carrier", "airplane",
    "alarm clock", "ambulance", "angel", "animal migration", "ant", "anvil", "apple", "arm",
    "asparagus", "axe", "backpack", "banana", "bandage", "barn", "baseball", "basket", "basketball",
    "bat", "bathtub", "beach", "bear", "beard", "bed", "bee", "bicycle", "binoculars", "bird",
    "blackberry", "blueberry", "book", "boomerang", "bottlecap", "bowtie", "bracelet", "brain",
}  # fmt: skip


def quickdraw_dataset(split: str) -> Dataset:
    """Every category that is present, and is not for validation or testing, is for training."""
    root = data_folder() / "quickdraw"
    files = {file.stem: file for file in root.glob("[!.]*.ndjson") if _split_of(file.stem) == split}
    if not files:
        raise InputError(
            f"Quick, Draw! has no {split} categories here: fetch the simplified drawing files "
            f"(such as cat.ndjson) that {SOURCE} links to, and put them in {root}."
        )
    return Dataset.from_classes("quickdraw", {name: _read(files[name]) for name in sorted(files)})


def _split_of(category: str) -> str:
    if category in TEST_CATEGORIES:
        return "test"
    return "val" if category in VALIDATION_CATEGORIES else "train"


def _read(file: Path) -> list[Sketch]:
    sketches = []
    with file.open("rb") as lines:
        for number, line in enumerate(islice(lines, DRAWINGS_PER_CATEGORY), start=1):
            try:
                strokes = [np.column_stack(stroke[:2]) for stroke in json.loads(line)["drawing"]]
            except (ValueError, LookupError, TypeError) as error:
                raise InputError(f"{file}, line {number}: not a Quick, Draw! drawing.") from error
            sketches.append(Sketch(strokes, f"{file.stem} {number}"))
    return sketches
