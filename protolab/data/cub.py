"""Caltech-UCSD Birds-200-2011 (Wah et al. 2011), in Xian et al.'s split of 100/50/50 species."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from protolab.data.dataset import Dataset
from protolab.data.datasets import SPLITS
from protolab.errors import InputError, check_choice
from protolab.paths import data_folder

ARCHIVE = "https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz"
FOLDER, ATTRIBUTE_NAMES = "CUB_200_2011", "attributes.txt"  # the top of the archive
SPECIES = "images/[0-9][0-9][0-9].*/"  # such as images/001.Black_footed_Albatross

VALIDATION_NUMBERS = {
    5, 7, 9, 18, 29, 34, 36, 48, 51, 56, 59, 61, 63, 64, 66, 69, 73, 74, 76, 80, 83, 86, 89, 100,
    109, 114, 116, 117, 118, 121, 128, 140, 141, 144, 150, 151, 153, 155, 158, 162, 174, 177, 179,
    182, 184, 189, 192, 194, 195, 198,
}  # fmt: skip
TEST_NUMBERS = {
    4, 12, 23, 26, 28, 31, 33, 43, 45, 49, 52, 55, 70, 72, 77, 84, 87, 91, 94, 97, 98, 103, 104,
    111, 113, 119, 123, 124, 127, 130, 132, 136, 138, 139, 143, 148, 156, 157, 161, 163, 164, 165,
    168, 169, 173, 180, 188, 190, 191, 200,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Attributes:
    names: tuple[str, ...]  # such as "has_bill_shape::dagger"
    class_names: tuple[str, ...]  # in the order of the data set's labels
    shares: NDArray[np.float64]  # (classes, names): how often people saw it, from 0 to 1


def cub_dataset(split: str) -> Dataset:
    """Classes are named as their folders are: "001.Black_footed_Albatross"."""
    classes = {folder.name: sorted(folder.glob("[!.]*.jpg")) for folder in _species(split)}
    return Dataset.from_classes("cub", classes)


def cub_attributes(split: str) -> Attributes:
    """What each species looks like: the description that zero-shot learning starts from."""
    check_choice("split", split, SPLITS)
    root, species = data_folder() / "cub", _species(split)
    table = root / FOLDER / "attributes" / "class_attribute_labels_continuous.txt"
    try:
        lines = (root / ATTRIBUTE_NAMES).read_text(encoding="utf-8").splitlines()
        names = tuple(line.partition(" ")[2] for line in lines if line)
        percents = np.loadtxt(table).reshape(200, len(names))
    except (OSError, ValueError) as error:
        raise InputError(
            f"CUB's attributes can't be read ({error}). Unpack {ARCHIVE} again in {root}."
        ) from error
    rows = [_number(folder) - 1 for folder in species]
    return Attributes(names, tuple(folder.name for folder in species), percents[rows] / 100)


def _species(split: str) -> list[Path]:
    root = data_folder() / "cub"
    folders = [path for path in (root / FOLDER).glob(SPECIES) if _split_of(_number(path)) == split]
    if not folders:
        raise InputError(
            f"CUB is missing: run `protolab download cub`, or fetch {ARCHIVE} "
            f"and unpack it in {root}."
        )
    return sorted(folders)


def _number(folder: Path) -> int:
    return int(folder.name[:3])


def _split_of(number: int) -> str:
    if number in TEST_NUMBERS:
        return "test"
    return "val" if number in VALIDATION_NUMBERS else "train"
