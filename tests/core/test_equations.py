"""The methods against answers that were reached without them."""

import math

import numpy as np
import pytest
import torch
from scipy import stats
from torch.autograd import gradcheck

from protolab.methods.distances import make_distance, squared_euclidean
from protolab.methods.learner import Learner
from protolab.methods.masked import pool_statistics
from protolab.methods.prototypes import prototype_loss
from protolab.methods.settings import DISTANCES, Settings
from tests.core import reference
from tests.core.cases import episode, every_method_and_distance, shaken_learner

# Class sizes and features: more examples than features, fewer, too few to span them, one shot.
SHAPES = [((1, 6, 3), 3), ((2, 1, 3), 9), ((2, 2, 2), 4), ((1, 1), 4)]


def reference_guard(fitted, origin, spread=1):
    method = fitted.methods["guarded"]
    unit, slopes = math.exp(fitted.log_temperature) * spread, fitted.likeness.numpy()
    strengths = np.exp(method.log_strengths.numpy())
    return reference.guard(strengths, unit=unit, slopes=slopes, origin=origin)


@every_method_and_distance
@pytest.mark.parametrize(("sizes", "features"), SHAPES)
def test_every_step_matches_the_reference(method, distance, sizes, features):
    support, one_hot, pool, queries = episode(0, sizes, features=features)
    learner = shaken_learner()
    trace = learner(support, one_hot, pool, Settings(method, distance, steps=3))

    falls_back = distance == "mahalanobis" and max(sizes) == 1
    fitted = learner.calibration("euclidean" if falls_back else distance)
    unit = 1
    if distance == "mahalanobis" and not falls_back:
        unit = reference.separation(support.numpy(), one_hot.argmax(-1).numpy())
    prototypes, weights, probabilities = reference.classify(
        *(method, distance, 3, support.numpy(), one_hot.argmax(-1).numpy()),
        *(pool.numpy(), queries.numpy()),
        guarded=reference_guard(fitted, np.zeros(features)),
        temperature=math.exp(fitted.log_temperature) * unit,
        radius=math.exp(fitted.methods["cluster"].log_radius),
        offset=float(fitted.methods["cluster"].offset),
        thresholds=reference.mask_network(
            *(parameter.numpy() for parameter in fitted.methods["masked"].parameters())
        ),
    )
    assert np.stack(trace.prototypes) == pytest.approx(prototypes, abs=1e-9)
    assert np.stack([step.weights for step in trace.steps]) == pytest.approx(weights, abs=1e-9)
    assert trace.log_probabilities(queries).exp().numpy() == pytest.approx(probabilities, abs=1e-9)
    assert trace.counts[-1].numpy() == pytest.approx(np.array(sizes) + weights[-1].sum(axis=0))


@every_method_and_distance
@pytest.mark.parametrize("generic", [False, True])
def test_explicit_values_give_the_plain_equations(method, distance, generic):
    support, one_hot, pool, queries = episode(1)
    settings = Settings(method, distance, 2, temperature=1.7, radius=2.5, mask=(0.8, 3.0))
    learner = shaken_learner(generic)
    trace = learner(support, one_hot, pool, settings)
    origin, spread = np.zeros(5), 1  # an explicit temperature leaves guarded's likeness alone
    if generic:
        measure = reference.make_distance(distance, support.numpy(), one_hot.argmax(-1).numpy())
        origin = np.vstack([support, pool]).mean(axis=0)
        spread = sum(measure(x, support.numpy().mean(axis=0)) for x in support.numpy()) / 6 * 5 / 7
    prototypes, _, probabilities = reference.classify(
        *(method, distance, 2, support.numpy(), one_hot.argmax(-1).numpy()),
        *(pool.numpy(), queries.numpy()),
        guarded=reference_guard(learner.calibration(distance), origin, spread),
        temperature=1.7,
        radius=2.5,
        offset=0,
        thresholds=lambda _: (0.8, 3.0),
    )
    assert np.stack(trace.prototypes) == pytest.approx(prototypes, abs=1e-9)
    assert trace.log_probabilities(queries).exp().numpy() == pytest.approx(probabilities, abs=1e-9)


def refine_on_a_line(pool, method, **settings):
    """One example at 0 and one at 1, with T = 1."""
    support, pool = torch.tensor([[0.0], [1.0]]), torch.tensor(pool).reshape(-1, 1)
    with torch.no_grad():
        return Learner()(support, torch.eye(2), pool, Settings(method, temperature=1, **settings))


def assert_prototypes(trace, by_hand):
    assert trace.prototypes[-1].flatten().tolist() == pytest.approx(by_hand, abs=1e-4)


def test_probabilities_and_loss_by_hand():
    # A query at 2 has squared distances 4 and 1: shares 1 / (1 + e^3) = 0.04743 and 0.95257.
    log_probs = refine_on_a_line([], "none").log_probabilities(torch.tensor([[2.0], [2.0]]))
    assert log_probs[0].exp().tolist() == pytest.approx([0.04743, 0.95257], abs=1e-5)
    loss = prototype_loss(log_probs, torch.tensor([0, 1]))
    assert loss == pytest.approx((3.04859 + 0.04859) / 2, abs=1e-5)


def test_hard_k_means_by_hand():
    # 0.6 first joins the prototype at 1, which 5 drags away to 2.2; then it joins the one at 0.
    assert_prototypes(refine_on_a_line([0.6, 5.0], "hard"), [0, (1 + 0.6 + 5) / 3])
    assert_prototypes(refine_on_a_line([0.6, 5.0], "hard", steps=2), [0.6 / 2, (1 + 5) / 2])


def test_hard_k_means_shares_an_exact_tie():
    assert_prototypes(refine_on_a_line([0.5], "hard"), [0.25 / 1.5, 1.25 / 1.5])


def test_soft_k_means_by_hand():
    by_hand = [(0 + 2 * 0.04743) / 1.04743, (1 + 2 * 0.95257) / 1.95257]
    assert_prototypes(refine_on_a_line([2.0], "soft"), by_hand)


def test_distractor_cluster_by_hand():
    # Scores −4, −1 and −4/3² − log 3: their powers are 0.01832, 0.36788 and 0.21373, of 0.59992.
    trace = refine_on_a_line([2.0], "cluster", radius=3)
    assert trace.steps[0].rejected.item() == pytest.approx(0.35626, abs=1e-4)
    assert_prototypes(trace, [2 * 0.03053 / 1.03053, (1 + 2 * 0.61321) / 1.61321])


def test_masks_by_hand():
    # Distances 4 and 16 from class 0 normalize to 0.4 and 1.6; 1 and 9 from class 1, to 0.2 and
    # 1.8. The masks are σ(0.2), σ(−2.2), σ(0.6) and σ(−2.6), and 4 is shared 0.00091 to 0.99909.
    trace = refine_on_a_line([2.0, 4.0], "masked", mask=(0.5, 2))
    masks = [[0.54983, 0.64566], [0.09975, 0.06914]]
    assert trace.steps[0].masks.numpy() == pytest.approx(np.array(masks), abs=1e-5)
    a, b = 0.04743 * 0.54983, 0.00091 * 0.09975
    c, d = 0.95257 * 0.64566, 0.99909 * 0.06914
    assert_prototypes(trace, [(2 * a + 4 * b) / (1 + a + b), (1 + 2 * c + 4 * d) / (1 + c + d)])


def test_distances_by_hand():
    # The examples differ along x alone, by a scatter of 2: Mahalanobis divides x² by 1 + 2.
    support, one_hot = torch.tensor([[0.0, 0], [2, 0], [5, 5]]), torch.eye(2)[[0, 0, 1]]
    point, prototype = torch.tensor([[3.0, 4]]), torch.tensor([[1.0, 0]])
    by_hand = {"euclidean": 20, "cosine": 1 - 3 / 5, "manhattan": 6, "mahalanobis": 4 / 3 + 16}
    found = {name: make_distance(name, support, one_hot)(point, prototype) for name in DISTANCES}
    assert {name: value.item() for name, value in found.items()} == pytest.approx(by_hand)


def test_distances_keep_their_digits_far_from_the_origin():
    points, prototypes = torch.tensor([[1e6 + 1]]), torch.tensor([[1e6], [1e6 + 3]])
    assert squared_euclidean(points, prototypes).tolist() == [[1, 4]]


def test_pool_statistics_match_scipy():
    values = np.random.default_rng(0).exponential(size=(11, 3))
    expected = [f(values, axis=0) for f in (np.min, np.max, np.var, stats.skew, stats.kurtosis)]
    assert pool_statistics(torch.tensor(values)).numpy() == pytest.approx(np.transpose(expected))


@every_method_and_distance
@pytest.mark.parametrize(("sizes", "features"), SHAPES[:3])
def test_gradients_reach_every_picture(method, distance, sizes, features):
    support, one_hot, pool, queries = episode(2, sizes, unlabeled=3, features=features)
    learner = shaken_learner(generic=True)
    # The mask is fixed, because its statistics pass no gradient by design.
    settings = Settings(method, distance, steps=2, mask=(0.9, 3.0))

    def log_probabilities(support, pool, queries):
        return learner(support, one_hot, pool, settings).log_probabilities(queries)

    inputs = [part.requires_grad_() for part in (support, pool, queries)]
    assert gradcheck(log_probabilities, inputs, fast_mode=True)


@pytest.mark.parametrize("method", ["cluster", "masked", "guarded"])
def test_gradients_reach_the_fitted_parameters(method):
    support, one_hot, pool, queries = episode(3)
    learner = shaken_learner()
    prefixes = ("calibrations.euclidean.log", f"calibrations.euclidean.methods.{method}")
    own = {name: value for name, value in learner.named_parameters() if name.startswith(prefixes)}

    def log_probabilities(*values):
        parameters = dict(zip(own, values, strict=True))
        arguments = (support, one_hot, pool, Settings(method))
        return torch.func.functional_call(learner, parameters, arguments).log_probabilities(queries)

    values = [value.clone().requires_grad_() for value in own.values()]
    assert gradcheck(log_probabilities, values)
    assert all(part.any() for part in torch.autograd.grad(log_probabilities(*values).sum(), values))


def test_no_gradient_flows_through_the_mask_statistics():
    support, one_hot, pool, _ = episode(4)
    step = shaken_learner()(support, one_hot, pool.requires_grad_(), Settings("masked")).steps[0]
    assert step.masks.requires_grad
    assert not step.details["beta"].requires_grad


@pytest.mark.parametrize("features", [2, 20])
def test_mahalanobis_learns_nothing_from_copies(features):
    originals, points = torch.rand(2, 2, features, generator=torch.Generator().manual_seed(0))
    labels = [0] * 7 + [1] * 3
    distance = make_distance("mahalanobis", originals[labels], torch.eye(2)[labels])
    assert torch.allclose(distance(points, originals), squared_euclidean(points, originals))
