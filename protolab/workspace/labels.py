"""Labeling many files, and the table that Teach and `protolab classify --csv` both write."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from protolab.data.pictures import Picture, picture_name
from protolab.data.tables import csv_bytes
from protolab.errors import InputError
from protolab.workspace.jobs import Progress
from protolab.workspace.model import ProjectModel


@dataclass(frozen=True)
class Labels:
    class_names: list[str]
    answers: list[dict[str, Any]]
    unusable: list[str]  # each names a file and its cause
    total: int  # more than those two hold, after a stop


def label_pictures(model: ProjectModel, pictures: Sequence[Picture], progress: Progress) -> Labels:
    """Nothing is saved."""
    if model.classifier is None:
        raise InputError("Labeling takes 2 classes with examples.")
    names = [taught.name for taught in model.classes]
    labels = Labels(names, [], [], len(pictures))
    for picture in progress.track("Labeling", pictures):
        try:
            row = model.classifier.predict_proba([picture])[0]
        except InputError as error:
            labels.unusable.append(str(error))
            continue
        answer = {"file": picture_name(picture), "label": names[row.argmax()]}
        labels.answers.append(
            answer | {"probabilities": dict(zip(names, row.tolist(), strict=True))}
        )
    return labels


def labels_csv(class_names: Sequence[str], answers: Iterable[Mapping[str, Any]]) -> bytes:
    """Each answer has a `file`, a `label`, and `probabilities` by class name."""
    header = ["file", "label", *(f"p({name})" for name in class_names)]
    rows = (
        [answer["file"], answer["label"], *(answer["probabilities"][name] for name in class_names)]
        for answer in answers
    )
    return csv_bytes([header, *rows])
