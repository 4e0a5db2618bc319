from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

from protolab.projection.maps import HALF_SIZE, Landmarks, fit_pca, fit_umap

rng = np.random.default_rng(0)
CENTRES = rng.normal(size=(4, 16)) * 3
BLOBS = CENTRES.repeat(20, axis=0) + rng.normal(size=(80, 16))


@pytest.fixture(scope="module", params=[fit_pca, fit_umap])
def projection(request):
    return request.param(BLOBS)


def test_pca_is_scikit_learns_up_to_scale():
    ours, theirs = pdist(fit_pca(BLOBS).place(BLOBS)), pdist(PCA(2).fit_transform(BLOBS))
    assert ours / ours.max() == pytest.approx(theirs / theirs.max())


def test_a_vector_is_placed_alike_alone_and_among_others(projection):
    new = np.random.default_rng(1).normal(size=(7, 16))
    alone = np.concatenate([projection.place(vector[None]) for vector in new])
    assert projection.place(new) == pytest.approx(alone)


def test_class_means_land_among_their_own_pictures(projection):
    nearest = cdist(projection.place(BLOBS), projection.place(CENTRES)).argmin(axis=1)
    assert (nearest == np.arange(4).repeat(20)).mean() > 0.9


def test_a_copy_of_a_picture_lies_exactly_on_it():
    umap = fit_umap(BLOBS)
    assert umap.name == "UMAP"
    assert umap.place(umap.vectors) == pytest.approx(umap.places, abs=1e-9)


def test_a_vector_between_landmarks_is_placed_as_worked_by_hand():
    landmarks = Landmarks("", np.array([[0.0], [3], [5]]), np.array([[0.0, 0], [1, 0], [9, 9]]))
    # On a line this is joining the dots: 1 is a third of the way from 0 to 3; 70 is past the end.
    assert landmarks.place([[1.0], [70]]).ravel() == pytest.approx([1 / 3, 0, 9, 9])


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("count", range(21))
def test_any_few_points_get_a_map_that_is_named_truly(count, copies):
    points = np.tile(BLOBS[::4][:count], (copies, 1))
    projection = fit_umap(points)
    places = projection.place(points)
    assert projection.name == ("UMAP" if count >= 6 else "PCA")
    assert places.shape == (count * copies, 2)
    assert (np.abs(places) <= HALF_SIZE + 1e-9).all()
    assert places == pytest.approx(np.tile(places[:count], (copies, 1)))
    assert np.isfinite(projection.place(CENTRES)).all()


def test_fits_asked_for_at_once_each_get_their_own_answer():
    sets = [BLOBS[:30], BLOBS[30:]]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(fit_umap, sets))
    for points, projection in zip(sets, together, strict=True):
        assert projection.place(points) == pytest.approx(fit_umap(points).place(points))
