"""A refinement's trace, as the dots and frames that the map draws."""

from collections import defaultdict

import numpy as np

from protolab.data.episodes import JUNK
from protolab.scenes.outcome import Outcome
from protolab.scenes.scene import Member
from protolab.ui.map import Dot, Frame, Mark, Role
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.story import accuracy
from protolab.ui.thumbnails import thumbnail_url


def picture_url(stage: Stage, member: Member) -> str:
    return thumbnail_url(member.item.card, stage.encoder.prepare.kind)


def describe(stage: Stage, member: Member, role: Role) -> str:
    if member.label is not None:
        return f"Example of {stage.looks[member.label].name}"
    if role == "query":
        return f"Test picture of {stage.looks[member.truth].name}"
    if not stage.choices.reveal:
        return "Unlabeled picture"
    return f"{'Distractor' if member.truth == JUNK else 'Unlabeled'}: {member.item.name}"


def dots(stage: Stage) -> list[Dot]:
    scene = stage.scene
    parts: dict[Role, tuple[Member, ...]] = {
        "example": scene.support,
        "unlabeled": scene.pool,
        "query": scene.queries,
    }
    places = iter(stage.layout.projection.place(stage.outcome.vectors))
    return [
        Dot(m.item.id, role, next(places), picture_url(stage, m), m.label, describe(stage, m, role))
        for role, members in parts.items()
        for m in members
    ]


def frames(stage: Stage, outcome: Outcome) -> list[Frame]:
    """The start, then two frames for each step: the pool is weighed, and the prototypes move."""
    pool = [member.item.id for member in outcome.scene.pool]
    queries = [member.item.id for member in outcome.scene.queries]
    told: list[Frame] = []
    for at, prototypes in enumerate(outcome.trace.prototypes):
        if at:
            step, before = outcome.trace.steps[at - 1], told[-1]
            shares = dict(zip(pool, step.assignments.numpy(), strict=True))
            pulls = dict(zip(pool, step.weights.numpy(), strict=True))
            told.append(Frame(before.prototypes, shares, pulls, before.marks, score=before.score))
        told.append(
            Frame(
                stage.layout.projection.place(prototypes),
                shares=dict(zip(queries, outcome.answers[at], strict=True)),
                marks=_marks(stage, outcome, at),
                score=accuracy(outcome, at) and f"{accuracy(outcome, at)} right",
            )
        )
    return told


def _marks(stage: Stage, outcome: Outcome, step: int) -> dict[str, list[Mark]]:
    scene, broken = outcome.scene, outcome.broken(step)
    flagged: dict[Mark, tuple[tuple[Member, ...], np.ndarray]] = {
        "fixed": (scene.queries, outcome.fixed(step)),
        "broken": (scene.queries, broken),
        "wrong": (scene.queries, ~outcome.right[step] & ~broken),
        "junk": (scene.pool, outcome.is_junk & stage.choices.reveal),
    }
    marks = defaultdict(list)
    for mark, (members, flags) in flagged.items():
        for index in np.flatnonzero(flags):
            marks[members[index].item.id].append(mark)
    return marks
