"""Measuring accuracy over many episodes."""

from protolab.evaluation.episodes import draw_episodes, evaluate, score_episodes
from protolab.evaluation.review import Review, Suspect, leave_one_out
from protolab.evaluation.scores import Estimate, Scores

__all__ = [
    "Estimate",
    "Review",
    "Scores",
    "Suspect",
    "draw_episodes",
    "evaluate",
    "leave_one_out",
    "score_episodes",
]
