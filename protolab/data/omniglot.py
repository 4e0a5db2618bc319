"""Omniglot (Lake, Salakhutdinov and Tenenbaum 2015), split as in Snell et al. 2017."""

from pathlib import Path

from protolab.data.dataset import Dataset
from protolab.errors import InputError
from protolab.paths import data_folder

SOURCE = "https://raw.githubusercontent.com/brendenlake/omniglot/master/python"
PARTS = ("images_background", "images_evaluation")

VALIDATION_ALPHABETS = {"Armenian", "Bengali", "Early_Aramaic", "Hebrew", "Mkhedruli_(Georgian)"}
TEST_ALPHABETS = {
    "Kannada", "Keble", "Malayalam", "Manipuri", "Mongolian", "Old_Church_Slavonic_(Cyrillic)",
    "Oriya", "Sylheti", "Syriac_(Serto)", "Tengwar", "Tibetan", "ULOG",
}  # fmt: skip
TEST_CHARACTERS = {f"Gurmukhi/character{number}" for number in range(42, 46)}


def omniglot_dataset(split: str) -> Dataset:
    """Classes are named "Alphabet/character01"."""
    root = data_folder() / "omniglot"
    characters: dict[str, Path] = {}
    for part in PARTS:
        if not (folders := list((root / part).glob("*/character*"))):
            raise InputError(
                f"Omniglot is missing: run `protolab download omniglot`, or fetch "
                f"{' and '.join(f'{SOURCE}/{part}.zip' for part in PARTS)} "
                f"and unzip them in {root}."
            )
        characters |= {f"{folder.parent.name}/{folder.name}": folder for folder in folders}
    chosen = sorted(name for name in characters if _split_of(name) == split)
    return Dataset.from_classes(
        "omniglot", {name: sorted(characters[name].glob("[!.]*.png")) for name in chosen}
    )


def alphabet_of(class_name: str) -> str:
    return class_name.partition("/")[0]


def _split_of(class_name: str) -> str:
    if alphabet_of(class_name) in TEST_ALPHABETS or class_name in TEST_CHARACTERS:
        return "test"
    return "val" if alphabet_of(class_name) in VALIDATION_ALPHABETS else "train"
