"""Decision regions in a plane that holds the prototypes."""

import numpy as np

from protolab.projection.umap_worker import Points

FAR = 60.0  # well outside any map
_EVERYWHERE = FAR * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def nearest_regions(prototypes: Points) -> list[Points]:
    """For each of the (N, 2) prototypes, the corners of the area that is nearest to it."""
    regions = []
    for own in prototypes:
        corners = _EVERYWHERE
        for other in prototypes:
            corners = clipped(corners, (corners - (own + other) / 2) @ (own - other))
        regions.append(corners)
    return regions


def clipped(corners: Points, heights: Points) -> Points:
    """The part of a convex polygon where the linear `heights` are not negative."""
    kept = []
    for here, there in zip(range(len(corners)), np.roll(range(len(corners)), -1), strict=True):
        if heights[here] >= 0:
            kept.append(corners[here])
        if heights[here] * heights[there] < 0:
            part = heights[here] / (heights[here] - heights[there])
            kept.append(corners[here] + part * (corners[there] - corners[here]))
    return np.array(kept).reshape(-1, corners.shape[1])
