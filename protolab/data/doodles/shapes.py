"""The shapes that doodles are made of. Each turns a few (x, y) pairs into one stroke."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

Points = NDArray[np.complex128]  # x + iy with y pointing down, so that turning is multiplying

WIDTH, MIDDLE = 100, 50 + 50j  # of the square page
STEP = 3  # between a stroke's points


def mirrored(points: Points) -> Points:
    return WIDTH - points.conj()


def travelled(points: Points) -> NDArray[np.float64]:
    """How far the pen has come at each point."""
    return np.concatenate([[0], np.abs(np.diff(points)).cumsum()])


def line(points: Points) -> Points:
    sides = [np.linspace(a, b, int(abs(b - a) / STEP) + 2)[1:] for a, b in pairwise(points)]
    return np.concatenate([points[:1], *sides])


def loop(corners: Points) -> Points:
    return line(np.append(corners, corners[0]))


def box(corners: Points) -> Points:
    a, b = corners
    return loop(np.array([a, complex(b.real, a.imag), b, complex(a.real, b.imag)]))


def curve(points: Points, ends: str = "not-a-knot") -> Points:
    along = travelled(points)
    stops = np.linspace(0, along[-1], int(along[-1] / STEP) + 6)
    return CubicSpline(along, points, bc_type=ends)(stops)


def blob(points: Points) -> Points:
    return curve(np.append(points, points[0]), ends="periodic")


def arc(pairs: Points) -> Points:
    """A centre, two radii, and the first and last angle in degrees clockwise from the right."""
    centre, radii, angles = pairs
    count = int(abs(radii) * np.radians(abs(angles.imag - angles.real)) / STEP) + 9
    turn = np.radians(np.linspace(angles.real, angles.imag, count))
    return centre + radii.real * np.cos(turn) + 1j * radii.imag * np.sin(turn)


def oval(pairs: Points) -> Points:
    return arc(np.append(pairs, complex(-70, -430)))


def dot(centre: Points) -> Points:
    return oval(np.append(centre, 1 + 1j))


def bumps(points: Points) -> Points:
    """A scallop from each point to the next, bulging to the left of the way."""
    scallop = 0.5 - 0.5 * np.exp(1j * np.linspace(0, np.pi, 11))
    scallop = scallop.real + 0.8j * scallop.imag
    return np.concatenate([a + (b - a) * scallop for a, b in pairwise(points)])


def spiral(pairs: Points) -> Points:
    """A centre, the outermost point, and the number of turns."""
    centre, outermost, turns = pairs
    way_in = np.linspace(0, 1, int(22 * abs(turns.real)))
    return centre + (outermost - centre) * (1 - way_in) * np.exp(2j * np.pi * turns.real * way_in)


SHAPES: dict[str, Callable[[Points], Points]] = {
    shape.__name__: shape for shape in (line, loop, box, curve, blob, arc, oval, dot, bumps, spiral)
}
