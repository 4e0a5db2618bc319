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
        turned = {90 * turns: np.rot90(self.pixels, turns, axes=(-2, -1)) for turns in (1, 2, 3)}
        return self.joined(*(self._view(turned[angle], f"turned {angle}°") for angle in turned))

    def with_mirrors(self) -> Self:
        """The mirror image of a class is a class of its own."""
        return self.joined(self._view(self.pixels[..., ::-1], "mirrored"))

    def joined(self, *others: Self) -> Self:
        """These classes, and then the others'."""
        parts = (self, *others)
        firsts = np.cumsum([0, *(len(part.class_names) for part in parts)])
        return type(self)(
            np.concatenate([part.pixels for part in parts]),
            np.concatenate([part.labels + firsts[i] for i, part in enumerate(parts)]),
            tuple(name for part in parts for name in part.class_names),
        )

    def _view(self, pixels: NDArray[np.uint8], how: str) -> Self:
        return type(self)(pixels, self.labels, tuple(f"{name} {how}" for name in self.class_names))
