"""The handwritten digits that come with scikit-learn (Alpaydin and Kaynak 1998)."""

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

from protolab.data.dataset import Dataset
from protolab.data.datasets import split_classes


def digits_dataset(split: str) -> Dataset:
    """The 8×8 pictures, enlarged and dark on white."""
    digits = load_digits()
    greys = np.pad(digits.images * (255 / 16), ((0, 0), (1, 1), (1, 1))).astype(np.uint8)
    classes = {
        str(digit): [
            Image.fromarray(255 - grey).resize((80, 80), Image.Resampling.BICUBIC)
            for grey in greys[digits.target == digit]
        ]
        for digit in digits.target_names
    }
    return split_classes("digits", classes, split)
