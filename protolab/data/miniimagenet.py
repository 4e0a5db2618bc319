"""miniImageNet (Vinyals et al. 2016), from a folder that is already split by class."""

from protolab.data.dataset import Dataset
from protolab.data.folders import read_examples
from protolab.errors import InputError
from protolab.paths import data_folder


def miniimagenet_dataset(split: str) -> Dataset:
    """Classes are named as their folders are, usually by WordNet id: "n01532829"."""
    folder = data_folder() / "miniimagenet" / split
    classes = read_examples(folder).classes if folder.is_dir() else {}
    if not classes:
        raise InputError(f"No classes are in {folder}. {how_to_install()}")
    return Dataset.from_classes("miniimagenet", classes)


def how_to_install() -> str:
    return (
        f"miniImageNet has no official download. Put a copy in {data_folder() / 'miniimagenet'}, "
        "as the folders train, val and test (Ravi and Larochelle's 64, 16 and 20 classes), each "
        "with one sub-folder per class, such as train/n01532829/."
    )
