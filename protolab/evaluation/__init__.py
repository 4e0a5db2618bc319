"""Measuring accuracy over many episodes."""

from protolab.evaluation.episodes import draw_episodes, evaluate, score_episodes
from protolab.evaluation.scores import Estimate, Scores

__all__ = ["Estimate", "Scores", "draw_episodes", "evaluate", "score_episodes"]
