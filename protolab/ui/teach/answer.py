"""The answer: a bar for each class, the picture as the encoder sees it, and its neighbours."""

from dataclasses import asdict
from typing import Any

from protolab.ui.components import web_component
from protolab.ui.teach.attempt import Attempt
from protolab.ui.teach.desk import Lesson
from protolab.ui.teach.wording import distance, doubt, headline, missing_examples, percent
from protolab.ui.theme import class_look
from protolab.ui.thumbnails import thumbnail_url
from protolab.workspace.model import NEIGHBOURS, Guess
from protolab.workspace.project import TaughtClass

MOST_BARS = 5

_mount = web_component("teach/answer")


def answer_panel(lesson: Lesson, attempt: Attempt | None, problem: str, height: str) -> None:
    """`problem` says why the pad's picture has no answer, if that is so."""
    model = lesson.model
    prepare, answer = model.encoder.prepare, attempt.answer if attempt else None
    guesses = {guess.taught.id: guess for guess in answer.guesses} if answer else {}
    # A few classes keep their order, so that the bars only grow and shrink.
    shown = list(model.project.classes)
    if len(shown) > MOST_BARS:
        shown = ([guess.taught for guess in guesses.values()] or shown)[:MOST_BARS]
    notes = [problem, attempt and attempt.note, lesson.note, missing_examples(model.project)]
    data = {
        "height": height,
        "kind": prepare.kind,
        "headline": headline(model, answer) if lesson.is_ready else ("Learning…", ""),
        "doubt": doubt(answer),
        "winner": next(iter(guesses), None),
        "bars": [_bar(taught, guesses.get(taught.id)) for taught in shown],
        "hidden": len(model.project.classes) - len(shown),
        "note": next(filter(None, notes), "") if lesson.is_ready else "",
        "seen": attempt and attempt.seen,
        "size": prepare.size,
        "places": NEIGHBOURS,
        "neighbours": [
            _look(near.taught)
            | {
                "url": thumbnail_url(near.example.card, prepare.kind),
                "distance": distance(near.distance),
            }
            for near in (answer.neighbours if answer else ())
        ],
    }
    _mount(key="teach_answer", data=data)


def _look(taught: TaughtClass) -> dict[str, Any]:
    return asdict(class_look(taught.name, taught.slot)) | {"id": taught.id}


def _bar(taught: TaughtClass, guess: Guess | None) -> dict[str, Any]:
    if guess is None:
        return _look(taught) | {"probability": 0, "text": "" if taught.examples else "no examples"}
    return _look(taught) | {"probability": guess.probability, "text": percent(guess.probability)}
