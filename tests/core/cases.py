"""Small random episodes, and a learner whose every parameter matters."""

import itertools

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from protolab.methods.learner import Learner
from protolab.methods.settings import DISTANCES, METHODS

every_method = pytest.mark.parametrize("method", METHODS)
every_method_and_distance = pytest.mark.parametrize(
    ("method", "distance"), list(itertools.product(METHODS, DISTANCES))
)


def episode(seed, sizes=(1, 4, 2), unlabeled=7, features=5):
    """Support, its one-hot labels, a pool and queries, around one centre for each class."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(len(sizes), features))
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))

    def around(classes):
        return torch.tensor(centres[classes] + rng.normal(0, 0.7, (len(classes), features)))

    pool, queries = (around(rng.integers(len(sizes), size=count)) for count in (unlabeled, 6))
    return around(labels), torch.eye(len(sizes)).double()[labels], pool, queries


def shaken_learner(generic=False):
    learner = Learner(generic=generic).double().requires_grad_(False)
    generator = torch.Generator().manual_seed(1)
    for name, parameter in learner.named_parameters():
        parameter += 0.2 * torch.randn(parameter.shape, generator=generator)
        if name.endswith("log_temperature"):
            parameter += 1.5  # soft enough for every class to get a share
    for slopes in learner.buffers():
        slopes += 0.1 * torch.randn(slopes.shape, generator=generator)
    return learner


def clusters(classes, size, features=16, spread=1.0, seed=0):
    """Vectors (classes × size, features) and their labels."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), size)
    centres = rng.normal(size=(classes, features))
    vectors = centres[labels] + rng.normal(0, spread, (len(labels), features))
    return vectors.astype(np.float32), labels


def write_classes(folder, names, count, seed=0):
    """A sub-folder of drawings for each name: lines, then rings, then crosses."""
    rng = np.random.default_rng(seed)
    for kind, name in enumerate(names):
        (folder / name).mkdir(parents=True)
        for number in range(count):
            left, top, right, bottom = np.array([10, 10, 85, 85]) + rng.integers(-6, 7, size=4)
            picture = Image.new("L", (96, 96), "white")
            pen = ImageDraw.Draw(picture)
            if kind == 1:
                pen.ellipse([left, top, right, bottom], outline=0, width=3)
            else:
                pen.line([(left, 38 + top), (right, bottom - 37)], fill=0, width=3)
            if kind == 2:
                pen.line([(38 + left, top), (right - 37, bottom)], fill=0, width=3)
            picture.save(folder / name / f"{number}.png")
    return folder


def files_and_labels(folder):
    files = sorted(folder.glob("*/*.png"))
    return files, [file.parent.name for file in files]
