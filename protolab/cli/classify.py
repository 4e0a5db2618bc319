"""`protolab classify`: label pictures from a few examples."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from protolab.cli.options import Device, DistanceName, EncoderName, Json, MethodName, Steps
from protolab.cli.output import report, show
from protolab.errors import InputError
from protolab.methods.settings import DEFAULT_METHOD, DEFAULT_STEPS, Settings


def classify(
    examples: Annotated[
        Path, Argument(help="A folder or zip with one sub-folder per class, and maybe unlabeled/.")
    ],
    pictures: Annotated[list[str], Argument(help="The files or folders to label.")],
    unlabeled: Annotated[
        Path | None, Option(help="A folder of unlabeled pictures that refine the classes.")
    ] = None,
    encoder: EncoderName = "drawings",
    method: MethodName = DEFAULT_METHOD,
    distance: DistanceName = None,
    steps: Steps = DEFAULT_STEPS,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Label pictures from a few examples of each class.

    A picture that can't be used is named and left out, and the exit status is then 1.
    """
    Settings(method, distance, steps)  # refuses a mistyped name before torch loads

    from protolab.cli.labeling import Labeler
    from protolab.data.folders import list_pictures, read_examples
    from protolab.encoders import load_encoder

    given = read_examples(examples)
    pool = given.unlabeled + (list_pictures(unlabeled) if unlabeled else [])
    queries = [
        picture
        for name in pictures
        for picture in (list_pictures(Path(name)) if Path(name).is_dir() else [name])
    ]
    if not queries:
        raise InputError(f"There are no pictures to label in {', '.join(pictures)}.")

    labeler = Labeler(load_encoder(encoder, device), on_error=report)
    labeler.learn(given.classes, pool, method=method, distance=distance, steps=steps)
    answers = labeler.label(queries)
    if as_json:
        print(json.dumps(answers, indent=2))
    else:
        for answer in answers:
            label = answer["label"]
            show(f"{answer['file']}: {label} ({answer['probabilities'][label]:.1%})")
    if labeler.failures:
        raise Exit(1)
