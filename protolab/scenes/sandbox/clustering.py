"""The k-means view: no labels, a random start, and steps until nothing moves."""

from dataclasses import replace

import numpy as np

from protolab.errors import counted
from protolab.methods.kmeans import cost, kmeans, random_start
from protolab.methods.refine import Trace
from protolab.scenes.sandbox.board import Board
from protolab.scenes.sandbox.frames import Film, Frame, Ground
from protolab.scenes.sandbox.geometry import regions

OTHER_STARTS = 8  # tried out of sight, to tell whether this one got stuck
CLEARLY_WORSE = 1.05


def run(board: Board, start: int) -> Trace:
    places = board.places
    return kmeans(places, random_start(places, board.k, np.random.default_rng(start)))


def clustering_film(board: Board) -> Film:
    trace, places = run(board, board.start), board.places
    costs = [cost(places, centres) for centres in trace.prototypes]
    opening = f"k-means ignores labels. It starts with {board.k} random points as its centres."
    frames = [Frame("start", opening, 0, f"{costs[0]:.0f}")]
    for at, step in enumerate(trace.steps, start=1):
        text = "Each point joins its nearest centre."
        if at > 1:
            switched = int((step.weights != trace.steps[at - 2].weights).any(dim=-1).sum())
            text += f" That changes the cluster of {counted(switched, 'point')}."
        weights = step.weights
        frames.append(Frame("assign", f"Step {at}, assign. {text}", at - 1, "", weights, weights))
        text = (
            f"Step {at}, move. Each centre moves to the mean of its points. The cost, the sum of "
            f"squared distances to the nearest centre, falls from {costs[at - 1]:.1f} to "
            f"{costs[at]:.1f}."
        )
        frames.append(Frame("move", text, at, f"{costs[at]:.0f}", weights, weights))
    frames[-1] = replace(frames[-1], label="done", caption=_verdict(board, trace, costs[-1]))
    grounds = [Ground(p, *regions(p, trace.distance, "euclidean")) for p in trace.prototypes]
    return Film(range(board.k), grounds, frames, "The timeline’s numbers are the cost")


def _verdict(board: Board, trace: Trace, reached: float) -> str:
    places = board.places
    others = [run(board, board.start + 1 + i) for i in range(OTHER_STARTS)]
    best = min(cost(places, other.prototypes[-1]) for other in others)
    text = (
        f"Step {len(trace.steps)} moves nothing, so k-means stops at a cost (sum of squared "
        f"distances) of {reached:.1f}."
    )
    if reached > best * CLEARLY_WORSE + 0.1:
        return f"{text} It is stuck: another start reaches {best:.1f}."
    return f"{text} None of {OTHER_STARTS} other starts does clearly better."
