"""Prepared pictures with their classes, and new classes made by turning or mirroring them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class PixelSet:
    pixels: NDArray[np.uint8]  # (n, C, H, W)
    labels: NDArray[np.int64]  # each picture's index into `class_names`
    class_names: tuple[str, ...]

    def with_turns(self) -> Self:
        """Each quarter turn of a class is a class of its own, as in Snell's Omniglot protocol."""
        views = {
            f" turned {90 * turns}°": np.rot90(self.pixels, turns, axes=(-2, -1))
            for turns in (1, 2, 3)
        }
        return self._with(views)

    def with_mirrors(self) -> Self:
        """The mirror image of a class is a class of its own."""
        return self._with({" mirrored": self.pixels[..., ::-1]})

    def _with(self, views: dict[str, NDArray[np.uint8]]) -> Self:
        views = {"": self.pixels, **views}
        return type(self)(
            np.concatenate(list(views.values())),
            np.concatenate([self.labels + i * len(self.class_names) for i in range(len(views))]),
            tuple(name + suffix for suffix in views for name in self.class_names),
        )
