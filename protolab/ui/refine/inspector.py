"""The arithmetic behind whatever is selected. Every number is read from the trace."""

from string import Formatter
from typing import Any

import numpy as np

from protolab.data.episodes import JUNK
from protolab.methods.method import Step, method_class
from protolab.scenes.deal import UNKNOWN
from protolab.scenes.scene import Member
from protolab.ui.map import Role, prototype_id
from protolab.ui.markup import show_markup
from protolab.ui.refine.drawing import describe, picture_url
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.state import select

MOST_INGREDIENTS = 60


def show_inspector(stage: Stage) -> Member | None:
    """Returns the picture that it shows, if it shows one."""
    scene, selected = stage.scene, stage.choices.selected
    member = next((each for each in scene.members if each.item.id == selected), None)
    if member is None:
        ids = [prototype_id(index) for index in range(len(stage.looks))]
        template, values = (
            "prototype",
            _prototype(stage, ids.index(selected) if selected in ids else 0),
        )
    elif member in scene.pool:
        template, values = "unlabeled", _unlabeled(stage, scene.pool.index(member))
    elif member in scene.queries:
        template, values = "query", _query(stage, scene.queries.index(member))
    else:
        template, values = "example", _example(stage, member)
    values |= {"looks": stage.looks, "step": len(stage.outcome.trace.steps)}
    show_markup("refine_inspector", f"inspector/{template}.html", select, **values)
    return member


def tile(stage: Stage, member: Member, role: Role = "unlabeled") -> dict[str, Any]:
    """What the `picture` macro needs."""
    return {
        "id": member.item.id,
        "url": picture_url(stage, member),
        "title": describe(stage, member, role),
        "junk": stage.choices.reveal and member.truth == JUNK,
        "selected": member.item.id == stage.choices.selected,
    }


def _unlabeled(stage: Stage, j: int) -> dict[str, Any]:
    trace, method = stage.outcome.trace, method_class(stage.outcome.settings.method)
    step = trace.steps[-1]
    nearest = int(step.distances[j].argmin())
    columns = (step.distances, step.assignments, step.masks, step.weights)
    return {
        "tile": tile(stage, stage.scene.pool[j]),
        "rows": list(zip(*(column[j].tolist() for column in columns), strict=True)),
        "nearest": nearest,
        "temperature": trace.temperature.item(),
        "assignment_equation": _filled(method.assignment_equation, step, j, nearest),
        "mask_equation": _filled(method.mask_equation, step, j, nearest),
    }


def _filled(equation: str, step: Step, j: int, c: int) -> str:
    names = [name for _, name, _, _ in Formatter().parse(equation) if name]
    numbers = {name: step.details[name].expand_as(step.masks)[j, c].item() for name in names}
    return equation.format(**numbers).replace("-", "−").replace("− −", "+ ")


def _prototype(stage: Stage, c: int) -> dict[str, Any]:
    scene, trace = stage.scene, stage.outcome.trace
    examples = [member for member in scene.support if member.label == c]
    weights = trace.steps[-1].weights[:, c].numpy() if trace.steps else np.zeros(0)
    ranked = [j for j in np.argsort(-weights, kind="stable") if weights[j] >= 0.005]
    ingredients = [(member, 1.0) for member in examples] + [
        (scene.pool[j], weights[j]) for j in ranked
    ]
    total = trace.counts[-1][c].item()
    return {
        "c": c,
        "examples": len(examples),
        "pooled": weights.sum(),
        "total": total,
        "junk": stage.outcome.junk_in_prototypes(len(trace.steps))[c],
        "ingredients": [(tile(stage, m), weight) for m, weight in ingredients[:MOST_INGREDIENTS]],
    }


def _query(stage: Stage, q: int) -> dict[str, Any]:
    member, answers = stage.scene.queries[q], stage.outcome.answers[:, q]
    return {
        "tile": tile(stage, member, "query"),
        "truth": member.truth,
        "before": answers[0].tolist(),
        "after": answers[-1].tolist(),
        "answers": (answers[0].argmax(), answers[-1].argmax()),
    }


def _example(stage: Stage, member: Member) -> dict[str, Any]:
    return {
        "tile": tile(stage, member),
        "c": member.label,
        "truly": member.item.name if member.truth not in (member.label, UNKNOWN) else None,
        "total": stage.outcome.trace.counts[-1][member.label].item(),
    }
