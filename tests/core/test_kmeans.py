"""Plain k-means, against scikit-learn's."""

import numpy as np
import pytest
import torch
from sklearn.cluster import KMeans

from protolab.errors import InputError
from protolab.methods.kmeans import cost, kmeans, random_start


@pytest.mark.parametrize("seed", range(8))
def test_it_ends_where_scikit_learn_does_and_the_cost_never_rises(seed):
    rng = np.random.default_rng(seed)
    points = torch.from_numpy(rng.normal(size=(60, 2)))
    start = random_start(points, 4, rng)
    trace = kmeans(points, start)
    theirs = KMeans(4, init=start.numpy(), n_init=1, tol=0).fit(points.numpy())
    costs = [cost(points, centres) for centres in trace.prototypes]
    assert trace.prototypes[-1].numpy() == pytest.approx(theirs.cluster_centers_)
    assert costs[-1] == pytest.approx(theirs.inertia_)
    assert (np.diff(costs)[:-1] < 0).all()
    assert trace.prototypes[-1].equal(trace.prototypes[-2])


def test_a_centre_with_no_points_stays():
    trace = kmeans(torch.tensor([[0.0], [3.0]]), torch.tensor([[1.0], [50.0]]))
    assert trace.prototypes[-1].tolist() == [[1.5], [50.0]]


def test_centres_start_in_different_places():
    points, rng = torch.tensor([[1.0, 1.0]] * 30 + [[2.0, 5.0]]), np.random.default_rng(0)
    assert sorted(random_start(points, 2, rng).tolist()) == [[1, 1], [2, 5]]
    for too_few in (points, points[:0]):
        with pytest.raises(InputError, match="3 clusters"):
            random_start(too_few, 3, rng)
