"""Few-shot classification as a scikit-learn estimator."""

import copy
import io
import os
from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from protolab.data.pictures import is_picture
from protolab.device import pick_device
from protolab.encoders import Encoder, load_encoder
from protolab.errors import InputError, counted
from protolab.methods.learner import GENERIC_LEARNER
from protolab.methods.settings import DEFAULT_METHOD, DEFAULT_STEPS, Settings

UNKNOWN_THRESHOLD = 0.5


class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """Classifies by the nearest class mean, refined by any unlabeled examples.

    encoder: a name, a path or an encoder; X then holds pictures or their embeddings.
        With None, X holds vectors.
    method, steps: how unlabeled examples (label None or -1) refine the prototypes.
    distance: "euclidean" (squared), "cosine", "manhattan" or "mahalanobis".
    temperature, radius, mask: override the calibrated T, distractor radius and (beta, gamma).
    device: where the encoder runs; by default CUDA, else MPS, else the CPU.

    After `fit` it has `classes_`, `prototypes_`, `trace_` (the record of every step) and
    `junk_share_` (the share of the unlabeled that "guarded" takes for junk, else None).
    """

    def __init__(
        self,
        encoder: str | os.PathLike[str] | Encoder | None = None,
        method: str = DEFAULT_METHOD,
        distance: str | None = None,
        steps: int = DEFAULT_STEPS,
        temperature: float | None = None,
        radius: float | None = None,
        mask: tuple[float, float] | None = None,
        device: str | None = None,
    ) -> None:
        self.encoder = encoder
        self.method = method
        self.distance = distance
        self.steps = steps
        self.temperature = temperature
        self.radius = radius
        self.mask = mask
        self.device = device

    @torch.no_grad()
    def fit(self, X: Any, y: Any) -> Self:
        settings = Settings(
            self.method, self.distance, self.steps, self.temperature, self.radius, self.mask
        )
        labeled, classes, labels = _read_labels(y)
        self.encoder_ = self._load_encoder()
        vectors = self._vectors(X, reset=True)
        if len(vectors) != len(labeled):
            raise InputError(f"X has {len(vectors)} samples, but y has {len(labeled)} labels.")
        # The arithmetic after the embedding is small, so it can afford the CPU's full precision.
        learner = self.encoder_.learner if self.encoder_ else GENERIC_LEARNER
        one_hot = torch.nn.functional.one_hot(torch.from_numpy(labels)).double()
        is_support = torch.from_numpy(labeled)
        self.trace_ = learner(vectors[is_support], one_hot, vectors[~is_support], settings)
        self.classes_, self.prototypes_ = classes, self.trace_.prototypes[-1].numpy().copy()
        share = self.trace_.steps[-1].details.get("junk_share") if self.trace_.steps else None
        self.junk_share_ = None if share is None else share.item()
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """P(class | x), with a column for each of `classes_`."""
        check_is_fitted(self, "trace_")
        return self.trace_.log_probabilities(self._vectors(X)).exp().numpy()

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_unknown_proba(self, X: Any) -> NDArray[np.float64]:
        """P(x belongs to none of `classes_`), one number for each sample."""
        check_is_fitted(self, "trace_")
        return self.trace_.unknown_probability(self._vectors(X)).numpy()

    def predict_unknown(self, X: Any, threshold: float = UNKNOWN_THRESHOLD) -> NDArray[np.bool_]:
        """For each sample, whether the better answer is "none of these"."""
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
        return self.predict_unknown_proba(X) > threshold

    def _load_encoder(self) -> Encoder | None:
        if not isinstance(self.encoder, Encoder | None):
            return load_encoder(self.encoder, self.device)
        if self.encoder is None or self.device is None:
            return self.encoder
        return copy.deepcopy(self.encoder).to(pick_device(self.device))

    def _vectors(self, X: Any, reset: bool = False) -> torch.Tensor:
        X = list(X) if isinstance(X, Iterator) else X
        if _holds_pictures(X) or (self.encoder_ and _holds_pixels(X)):
            if self.encoder_ is None:
                raise InputError('X holds pictures, so name an encoder: encoder="drawings".')
            X = self.encoder_.embed(X)
        vectors = validate_data(self, X, reset=reset, dtype=np.float64, order="C")
        if self.encoder_ and vectors.shape[1] != self.encoder_.dimensions:
            raise InputError(
                f"X has {vectors.shape[1]} features, but this encoder's embeddings have "
                f"{self.encoder_.dimensions}."
            )
        return torch.tensor(vectors)


def _holds_pictures(X: Any) -> bool:
    if is_picture(X):
        raise InputError("Give a list of pictures, even for one: [picture].")
    flat = isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1
    return flat and is_picture(next(iter(X), None))


def _holds_pixels(X: Any) -> bool:
    """Arrays of pixels or open files are no embeddings: the encoder says what to give instead."""
    first = next(iter(X), None) if isinstance(X, list | tuple | np.ndarray) else None
    return isinstance(first, bytes | io.IOBase) or getattr(first, "ndim", 0) > 1


def _read_labels(y: Any) -> tuple[NDArray[np.bool_], NDArray[Any], NDArray[np.intp]]:
    """Which samples have a label, the sorted classes, and each labeled sample's class index."""
    if y is None:
        raise InputError("PrototypeClassifier requires y to be passed, but the target y is None.")
    y = column_or_1d(
        np.asarray(y, dtype=object if isinstance(y, list | tuple | pd.Series) else None), warn=True
    )
    labeled = np.array([not _means_unlabeled(label) for label in y], dtype=bool)
    if not labeled.any():
        raise InputError(f"None of the {len(y)} samples has a label; two classes are needed.")
    known = y[labeled]
    if known.dtype == object:
        if len({isinstance(label, str) for label in known}) > 1:
            raise InputError(f"The labels mix text with other kinds: {set(known)}. Use one kind.")
        known = np.array(known.tolist())
    if (kind := type_of_target(known, input_name="y")) not in ("binary", "multiclass"):
        raise InputError(f"Unknown label type: {kind}. Labels are names or whole numbers.")
    classes, labels = np.unique(known, return_inverse=True)
    if len(classes) < 2:
        raise InputError(
            f"There is only one class, {classes.tolist()[0]!r}, with "
            f"{counted(len(labels), 'example')}, beside {len(y) - len(labels):,} unlabeled "
            "(None or -1). Telling classes apart takes at least two."
        )
    return labeled, classes, labels


def _means_unlabeled(label: Any) -> bool:
    if isinstance(label, np.str_):
        return label == "-1"  # what NumPy makes of -1 among strings
    return pd.isna(label) is True or label == -1
