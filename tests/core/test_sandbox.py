"""The Sandbox's geometry and sentences, and that each preset makes its point."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from pydantic import TypeAdapter, ValidationError
from skimage.measure import points_in_poly

from protolab.methods.settings import DISTANCES, METHODS, Settings
from protolab.scenes.sandbox.board import REACH, Board, Point
from protolab.scenes.sandbox.clustering import clustering_film
from protolab.scenes.sandbox.geometry import best_representative, contours, grid, regions
from protolab.scenes.sandbox.mixture import mixture_film
from protolab.scenes.sandbox.presets import PRESETS
from protolab.scenes.sandbox.refinement import refinement_film


def preset(name, **settings):
    board = PRESETS[name].board
    return replace(board, settings=replace(board.settings, **settings))


def examples(places, labels, distance):
    points = tuple(Point(x, y, "example", c) for (x, y), c in zip(places, labels, strict=True))
    return Board("", points, settings=Settings("soft", distance))


def scattered(seed, distance):
    places = np.random.default_rng(seed).uniform(-1, 1, (13, 2)) * REACH
    return examples(places.tolist(), [0, 1, 3, 5] * 3 + [0], distance)


def film(board, make=refinement_film):
    return make(board, board.fit(board.settings).trace_)


def scores(board):
    return [int(frame.score[:-1]) for frame in film(board).frames if frame.score]


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("seed", range(4))
def test_each_place_lies_in_just_the_region_that_the_classifier_predicts(seed, distance):
    board = scattered(seed, distance)
    model = board.fit(board.settings)
    pieces, borders = regions(model.trace_.prototypes[-1], model.trace_.distance, distance)
    places = np.random.default_rng(0).uniform(-1, 1, (3000, 2)) * REACH
    for label, polygons in zip(model.classes_, pieces, strict=True):
        inside = sum(points_in_poly(places, polygon).astype(int) for polygon in polygons)
        assert (inside == (model.predict(places) == label)).all()
    nearest = model.trace_.distances(torch.from_numpy(borders.mean(axis=1))).sort().values
    assert len(borders) >= 3
    assert nearest[:, 0].numpy() == pytest.approx(nearest[:, 1].numpy(), abs=1e-6)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("places", [[(1, 1), (1, 1)], [(0, 0), (2, 1)], [(1, 1), (2, 2)]])
def test_regions_cover_the_board_once_even_where_distances_tie(places, distance):
    board = examples(places, [0, 1], distance)
    pieces = [piece for found in film(board, mixture_film).grounds[0].regions for piece in found]
    areas = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in (p.T for p in pieces)]
    assert sum(areas) == pytest.approx(4 * REACH[0] * REACH[1])


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("seed", range(4))
def test_no_place_has_a_smaller_summed_distance_than_the_cross(seed, distance):
    board = scattered(seed, distance)
    measure, points = board.fit(board.settings).trace_.distance, board.places[: 4 + seed]
    rivals = grid(*(np.linspace(-reach, reach, 150) for reach in REACH)).flatten(0, 1)
    least = measure(points, best_representative(points, distance)[None]).sum()
    assert least <= measure(points, rivals).sum(dim=0).min() + 1e-9


@pytest.mark.parametrize("distance", ["euclidean", "mahalanobis"])
def test_any_other_point_adds_what_the_sentence_says(distance):
    board = scattered(0, distance)
    measure, points, other = board.fit(board.settings).trace_.distance, *board.places.split(12)
    mean = points.mean(dim=0, keepdim=True)
    added = measure(points, other).sum() - measure(points, mean).sum()
    assert added.item() == pytest.approx(12 * measure(mean, other).item())


def test_the_cosine_sentence_by_hand():
    # At the mean (3, 0.5): 2 − 3.5 / √9.25 = 0.849. On the diagonal: 2 − √2 = 0.586.
    board = examples([(6, 0), (0, 1), (-3, -3)], [0, 0, 1], "cosine")
    caption = film(board, mixture_film).frames[0].caption
    assert "A’s 2 examples sum to 0.85 at their mean, but to only 0.59" in caption


def test_a_euclidean_contour_is_a_circle():
    board = scattered(0, "euclidean")
    centre = torch.tensor([1.23, -0.5], dtype=torch.float64)
    [[line]] = contours(centre, board.fit(board.settings).trace_.distance, [4.0])
    assert np.linalg.norm(line - centre.numpy(), axis=1) == pytest.approx(2, abs=0.002)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_every_method_ends_on_the_estimators_prototypes(method, distance):
    board = preset("Junk drags a prototype", method=method, distance=distance)
    shown = film(board)
    last = shown.grounds[shown.frames[-1].ground].prototypes.numpy()
    assert last == pytest.approx(board.fit(board.settings).prototypes_)
    assert not any("nan" in frame.caption for frame in shown.frames)


def test_each_preset_makes_its_point():
    bad = scores(preset("One bad example"))
    assert bad[0] < 85 and bad[-1] == 100
    dragged, masked = (
        scores(preset(n)) for n in ("Junk drags a prototype", "A mask shuts junk out")
    )
    assert dragged[0] == masked[-1] == 100 and dragged[-1] < 70
    assert scores(preset("Stretched classes"))[0] < 85
    assert scores(preset("Stretched classes", distance="mahalanobis")) == [100]
    assert "but to only" in film(preset("Cosine and the mean"), mixture_film).frames[0].caption
    stuck = preset("k-means gets stuck")
    assert "stuck" in clustering_film(stuck).frames[-1].caption
    assert "stuck" not in clustering_film(replace(stuck, start=1)).frames[-1].caption


def test_a_board_survives_json_and_a_bad_one_is_refused():
    boards = TypeAdapter(Board)
    for name in PRESETS:
        board = preset(name, mask=(0.5, 4.0))
        assert boards.validate_json(boards.dump_json(board)) == board
    good = {"x": 0, "y": 0, "role": "unlabeled"}
    faults = [{"x": 9}, {"y": float("nan")}, {"role": "example"}, {"label": 6}]
    for points in [[good] * 301, *([good | fault] for fault in faults)]:
        with pytest.raises(ValidationError):
            boards.validate_python({"preset": "", "points": points})
