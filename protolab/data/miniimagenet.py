"""miniImageNet (Vinyals et al. 2016), from a folder that is already split by class."""

from protolab.data.dataset import Dataset
from protolab.data.folders import read_examples
from protolab.errors import InputError
from protolab.paths import data_folder


def miniimagenet_dataset(split: str) -> Dataset:
    """Classes are named as their folders are, usually by WordNet id: "n01532829"."""
    root = data_folder() / "miniimagenet"
    classes = read_examples(root / split).classes if (root / split).is_dir() else {}
    if not classes:
        raise InputError(
            f"miniImageNet has no {split} classes here, and it has no official download. Put a "
            f"copy in {root}, as the folders train, val and test (Ravi and Larochelle's 64, 16 and "
            "20 classes), each with one sub-folder per class, such as train/n01532829/."
        )
    return Dataset.from_classes("miniimagenet", classes)
