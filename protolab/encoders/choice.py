"""Picking the encoder that suits some pictures."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

from protolab.data.kinds import looks_like_drawing
from protolab.data.pictures import PictureError

SAMPLE = 9


def choose_encoder(
    pictures: Sequence[Any], is_drawing: Callable[[Any], bool] = looks_like_drawing
) -> Literal["drawings", "photos"]:
    """By the vote of a sample spread evenly over the pictures. Unreadable ones have no vote.

    A tie goes to photos, whose encoder copes with drawings better than the other way round.
    """
    count, votes = min(SAMPLE, len(pictures)), []
    for index in range(count):
        with suppress(PictureError):
            votes.append(is_drawing(pictures[(2 * index + 1) * len(pictures) // (2 * count)]))
    return "drawings" if not votes or 2 * sum(votes) > len(votes) else "photos"
