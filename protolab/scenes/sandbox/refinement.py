"""The Prototypes view: a method refines the class means, step by step."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from protolab.errors import counted
from protolab.methods.method import Step
from protolab.methods.refine import Trace
from protolab.scenes.sandbox.board import NAMES, REACH, Board
from protolab.scenes.sandbox.frames import Film, Frame, Ground
from protolab.scenes.sandbox.geometry import Line, contours, grid, regions

# Confidence changes smoothly, so a coarse grid of pixel centres will do.
_SHADED = grid(*(np.arange(-reach + 0.1, reach, 0.2) for reach in REACH)).flip(0)


def ground(board: Board, trace: Trace, step: int) -> Ground:
    prototypes = trace.prototypes[step]
    top = trace.log_probabilities(_SHADED.flatten(0, 1), step).amax(dim=-1).exp()
    shapes = regions(prototypes, trace.distance, board.settings.distance or "euclidean")
    return Ground(prototypes, *shapes, top.reshape(_SHADED.shape[:2]))


def distance_note(board: Board) -> str:
    if board.settings.distance != "mahalanobis":
        return ""
    if board.having("example").sum() == len(board.classes):
        return "One example a class shows no spread, so Mahalanobis is Euclidean here"
    return "Mahalanobis learns the classes’ shared shape from the examples"


def refinement_film(board: Board, trace: Trace) -> Film:
    moves = any(step.weights.any() for step in trace.steps)
    frames = [_opening(board, trace, moves)]
    for at, step in enumerate(trace.steps if moves else (), start=1):
        assigned = Frame(
            "assign",
            f"Step {at}, assign. {_assigning(board, step)}",
            at - 1,
            shares=_for_all_points(board, step.assignments),
            weights=_for_all_points(board, step.weights),
            wrong=frames[-1].wrong,
            masks=_mask_edges(trace, at - 1),
        )
        wrong, score = _marking(board, trace, at)
        caption = f"After {counted(at, 'step')}, {_moving(board, trace, at)}"
        if score:
            caption += f" Unlabeled points in the right region: {frames[0].score} → {score}."
        moved = replace(assigned, label="move", caption=caption, ground=at, score=score)
        frames += [assigned, replace(moved, wrong=wrong)]
    grounds = [ground(board, trace, at) for at in range(frames[-1].ground + 1)]
    return Film(board.classes, grounds, frames, distance_note(board))


def _for_all_points(board: Board, pool_rows: Tensor) -> Tensor:
    rows = pool_rows.new_zeros(len(board.points), pool_rows.shape[1])
    rows[~board.having("example")] = pool_rows
    return rows


def _marking(board: Board, trace: Trace, step: int) -> tuple[list[int], str]:
    """Among the unlabeled points of a known class: which are misplaced, and the share not."""
    answers = np.array(board.classes)[trace.distances(board.places, step).argmin(dim=-1).numpy()]
    known = [i for i, p in enumerate(board.points) if p.role == "unlabeled" and p.label is not None]
    wrong = [i for i in known if answers[i] != board.points[i].label]
    return wrong, f"{1 - len(wrong) / len(known):.0%}" if known else ""


def _mask_edges(trace: Trace, at: int) -> list[list[Line]]:
    """Only a mask with a threshold β on the normalized distance has an edge of this shape."""
    step = trace.steps[at]
    if "beta" not in step.details:
        return []
    edges = (step.details["beta"] * step.distances.mean(dim=0)).tolist()
    pairs = zip(trace.prototypes[at], edges, strict=True)
    return [contours(prototype, trace.distance, [edge])[0] for prototype, edge in pairs]


def _opening(board: Board, trace: Trace, moves: bool) -> Frame:
    wrong, score = _marking(board, trace, 0)
    text = (
        "Each prototype is the mean of its examples, and its region is all that is nearest to it."
    )
    if score:
        text += f" That puts {score} of the unlabeled points in the right region."
    if moves:
        text += " Press Play to let them pull." if score else " Press Play to refine them."
    elif not trace.steps:
        text += " Add unlabeled points to move the prototypes."
    return Frame("start", text, 0, score, wrong=wrong)


def _assigning(board: Board, step: Step) -> str:
    kept, pool = 1 - step.rejected, ~board.having("example")
    junk = board.having("distractor")[pool]
    text = "Points take the colour of the prototypes that they are near."
    if kept.min() > 0.999:
        return text + (" Distractors join in too, at full weight." if junk.any() else "")
    groups = {"unlabeled points": kept[~junk], "distractors": kept[junk]}
    shares = [f"{name} keep {part.mean():.0%}" for name, part in groups.items() if len(part)]
    return f"{text} Doubtful ones fade: {' and '.join(shares)} of their weight."


def _moving(board: Board, trace: Trace, at: int) -> str:
    travelled = (trace.prototypes[at] - trace.prototypes[0]).norm(dim=-1)
    junk = board.having("distractor")[~board.having("example")]
    junk_shares = trace.steps[at - 1].weights[junk].sum(dim=0) / trace.counts[at]
    told = int(torch.argmax(junk_shares if junk.any() else travelled))
    name, far = NAMES[board.classes[told]], f"{travelled[told]:.1f} squares"
    if junk.any():
        return f"{name}’s prototype has moved {far}, and {junk_shares[told]:.0%} of it is junk."
    return f"the unlabeled points have pulled {name}’s prototype {far} from where it began."
