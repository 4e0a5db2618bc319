"""Made-up classes that a network learns in a few steps."""

import numpy as np

from protolab.data.turns import PixelSet
from protolab.training.corpus import Corpus


def patterns(classes, seed, size=28):
    """Each class is a coarse pattern, under noise that an untrained network can't see past."""
    rng = np.random.default_rng(seed)
    shapes = rng.random((classes, 1, 4, 4)).repeat(size // 4, -1).repeat(size // 4, -2)
    shapes = shapes.repeat(20, axis=0)
    pixels = (60 * shapes + 195 * rng.random(shapes.shape)).astype(np.uint8)
    return PixelSet(pixels, np.arange(classes).repeat(20), tuple(map(str, range(classes))))


def corpora(train, validation, size=28):
    return [Corpus("patterns", patterns(train, 0, size), patterns(validation, 1, size))]


def accuracies(trainer):
    """Runs the trainer, and gives its validation accuracies."""
    return [r.validations["patterns"].accuracy.mean for r in trainer.reports() if r.validations]
