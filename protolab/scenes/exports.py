"""Taking a scene away: its trace as a table, and a script that repeats it."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from protolab.data.episodes import JUNK
from protolab.data.pictures import read_picture
from protolab.data.tables import csv_bytes
from protolab.encoders.files import NAMED, save_encoder
from protolab.scenes.outcome import Outcome
from protolab.scenes.scene import Member, Scene

ENCODER_FILE = "encoder.safetensors"
SCRIPT = '''"""A scene from ProtoLab's Refine page."""

from pathlib import Path

from protolab import PrototypeClassifier

HERE = Path(__file__).parent
examples = sorted(HERE.glob("example/*.png"))
unlabeled = sorted(HERE.glob("unlabeled/*.png"))
tests = sorted(HERE.glob("test/*.png"))
classes = {classes!r}
example_labels = {labels!r}
test_labels = {truths!r}

model = PrototypeClassifier({encoder}, {arguments})
model.fit(examples + unlabeled, example_labels + [None] * len(unlabeled))

for name, prototype in zip(classes, model.prototypes_):
    print(ascii(name), prototype[:4].round(4), "...")
if tests:
    print(f"Accuracy: {{model.score(tests, test_labels):.0%}}")
'''


def python_script(outcome: Outcome, encoder: str) -> str:
    """Users' names enter the script only through repr(), so they stay text."""
    settings = asdict(outcome.settings)
    return SCRIPT.format(
        encoder=repr(encoder) if encoder in NAMED else f"HERE / {ENCODER_FILE!r}",
        classes=[group.name for group in outcome.scene.classes],
        labels=[member.label for member in outcome.scene.support],
        truths=[member.truth for member in outcome.scene.queries],
        arguments=", ".join(f"{k}={value!r}" for k, value in settings.items() if value is not None),
    )


def script_with_pictures(outcome: Outcome, encoder: str) -> bytes:
    """A zip of scene.py and what it reads: the pictures, and the encoder if it is one's own."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("scene.py", python_script(outcome, encoder))
        if encoder not in NAMED:
            with TemporaryDirectory() as folder:
                save_encoder(outcome.encoder, Path(folder, ENCODER_FILE))
                archive.write(Path(folder, ENCODER_FILE), ENCODER_FILE)
        for name, member in _files(outcome.scene):
            with archive.open(name, "w") as file:
                read_picture(member.item.card.load()).save(file, "PNG", compress_level=1)
    return content.getvalue()


def trace_csv(outcome: Outcome) -> bytes:
    """A row for each step, picture and class, measured against the prototypes after that step.

    Mask and weight are those of the step that follows, so the last step has none.
    """
    return csv_bytes(_trace_rows(outcome))


def _trace_rows(outcome: Outcome) -> Iterator[Sequence[object]]:
    scene, trace, vectors = outcome.scene, outcome.trace, torch.from_numpy(outcome.vectors)
    names = [group.name for group in scene.classes]
    truths = dict(enumerate(names)) | {JUNK: "(distractor)"}
    yield [
        "step",
        "picture",
        "truth",
        "class",
        "distance",
        "probability",
        "assignment",
        "mask",
        "weight",
    ]
    for at in range(len(trace.prototypes)):
        distances = trace.distances(vectors, at).tolist()
        probabilities = trace.log_probabilities(vectors, at).exp().tolist()
        for row, (file, member) in enumerate(_files(scene)):
            j = row - len(scene.support)
            for c, name in enumerate(names):
                weighing: list[object] = [None] * 3
                if at < len(trace.steps) and member.label is not None:
                    weighing[2] = float(member.label == c)
                elif at < len(trace.steps) and j < len(scene.pool):
                    z, m = trace.steps[at].assignments[j, c], trace.steps[at].masks[j, c]
                    weighing = [z.item(), m.item(), (z * m).item()]
                place = [at, file, truths.get(member.truth), name]
                yield *place, distances[row][c], probabilities[row][c], *weighing


def _files(scene: Scene) -> Iterator[tuple[str, Member]]:
    parts = {"example": scene.support, "unlabeled": scene.pool, "test": scene.queries}
    for folder, members in parts.items():
        for number, member in enumerate(members, start=1):
            yield f"{folder}/{number:04}.png", member
