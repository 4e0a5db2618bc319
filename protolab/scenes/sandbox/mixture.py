"""The Mixture view: each class as a density ∝ exp(−d / T), and whether the mean is its centre."""

from protolab.methods.refine import Trace
from protolab.scenes.sandbox.board import NAMES, Board
from protolab.scenes.sandbox.frames import Film, Frame
from protolab.scenes.sandbox.geometry import best_representative, contours
from protolab.scenes.sandbox.refinement import distance_note, ground

LEVELS = (0.125, 0.5, 1.125, 2.0)  # of d / T: for a Gaussian, ½, 1, 1½ and 2 standard deviations

_MEAN_IS_BEST = (
    "Any other point p adds exactly {count} × d(mean, p) to that sum, so the mean is the "
    "likeliest centre of these {shape} Gaussians."
)
REASONS = {
    "euclidean": _MEAN_IS_BEST.replace("{shape}", "round"),
    "mahalanobis": _MEAN_IS_BEST.replace("{shape}", "same-shaped"),
    "cosine": "Cosine sees only directions, so the best lies along the average of the examples’ "
    "unit vectors (dashed), whereas in the mean those far from the origin count for more.",
    "manhattan": "Manhattan distances are not squared, so the best point is each coordinate’s "
    "median, whereas a far example drags the mean.",
}


def mixture_film(board: Board, trace: Trace) -> Film:
    """`trace` holds the plain means: this view is of the examples alone."""
    name, means, places = board.settings.distance or "euclidean", trace.prototypes[0], board.places
    members = [
        places[[p.role == "example" and p.label == label for p in board.points]]
        for label in board.classes
    ]
    best = [best_representative(points, name) for points in members]
    sums = [
        [trace.distance(points, place[None]).sum().item() for place in candidates]
        for points, *candidates in zip(members, means, best, strict=True)
    ]
    told = max(range(len(sums)), key=lambda c: (round(sums[c][0] - sums[c][1], 9), len(members[c])))
    caption = _caption(name, NAMES[board.classes[told]], len(members[told]), *sums[told])
    levels = [level * trace.temperature.item() for level in LEVELS]
    return Film(
        board.classes,
        [ground(board, trace, 0)],
        [Frame("", caption, 0)],
        distance_note(board),
        densities=[contours(mean, trace.distance, levels) for mean in means],
        best=best,
    )


def _caption(distance: str, name: str, count: int, at_mean: float, at_best: float) -> str:
    if count == 1:
        return "A lone example is its own mean. Add more to see if the mean stands for them best."
    text = f"The distances from {name}’s {count} examples sum to {at_mean:.2f} at their mean"
    if f"{at_mean:.2f}" != f"{at_best:.2f}":
        text += f", but to only {at_best:.2f} at the cross."
    elif distance in ("cosine", "manhattan"):
        text += ", and here the best point does hardly better, if at all."
    else:
        text += ", the least possible."
    return f"{text} {REASONS[distance].format(count=count)}"
