"""What must hold for every method and distance, whatever the numbers."""

import dataclasses

import pytest
import torch
from torch.testing import assert_close

from protolab.errors import InputError
from protolab.methods.learner import Learner
from protolab.methods.settings import Settings
from tests.core.cases import episode, every_method, every_method_and_distance, shaken_learner


@pytest.fixture(scope="module", params=[False, True], ids=["calibrated", "generic"])
def learner(request):
    return shaken_learner(generic=request.param)


@every_method_and_distance
def test_the_order_of_classes_and_pictures_does_not_matter(learner, method, distance):
    settings = Settings(method, distance, steps=3)
    for seed in range(5):
        support, one_hot, pool, queries = episode(seed)
        generator = torch.Generator().manual_seed(seed)
        rows, classes, others = (torch.randperm(n, generator=generator) for n in (7, 3, 7))
        plain = learner(support, one_hot, pool, settings)
        mixed = learner(support[rows], one_hot[rows][:, classes], pool[others], settings)
        assert_close(mixed.log_probabilities(queries), plain.log_probabilities(queries)[:, classes])


@every_method_and_distance
def test_an_empty_pool_changes_nothing(learner, method, distance):
    support, one_hot, pool, queries = episode(0)
    refined = learner(support, one_hot, pool[:0], Settings(method, distance, steps=3))
    ignored = learner(support, one_hot, pool, Settings("none", distance))
    means = torch.stack([support[column == 1].mean(dim=0) for column in one_hot.T])
    assert_close(refined.prototypes[-1], means)
    assert_close(refined.log_probabilities(queries), ignored.log_probabilities(queries))


@every_method_and_distance
def test_a_batch_gives_what_its_episodes_give_alone(learner, method, distance):
    settings = Settings(method, distance, steps=2)
    sizes = [(1, 4, 2), (3, 3, 1), (2, 2, 3), (5, 1, 1)]
    episodes = [episode(seed, size) for seed, size in enumerate(sizes)]
    *batch, queries = (
        torch.stack(part).unflatten(0, (2, 2)) for part in zip(*episodes, strict=True)
    )
    together = learner(*batch, settings).log_probabilities(queries).flatten(0, 1)
    for (*parts, queries), expected in zip(episodes, together, strict=True):
        assert_close(learner(*parts, settings).log_probabilities(queries), expected)


AWKWARD = {
    "one unlabeled picture": lambda support, pool: (support, pool[:1]),
    "identical pictures": lambda support, pool: (support * 0 + 0.3, pool * 0 + 0.3),
    "all at the origin": lambda support, pool: (support * 0, pool * 0),
    "an identical pool": lambda support, pool: (support, pool[[0, 0, 0]]),
    "the support again": lambda support, pool: (support, support),
    "huge distances": lambda support, pool: (support * 1e12, pool * 1e12),
    "a faraway pool": lambda support, pool: (support, pool + 1e9),
    "tiny distances": lambda support, pool: (support * 1e-9, pool * 1e-9),
}


@every_method_and_distance
@pytest.mark.parametrize("generic", [False, True])
def test_awkward_pictures_give_no_nan(method, distance, generic):
    learner = shaken_learner(generic).float()
    support, one_hot, pool, _ = (part.float() for part in episode(0))
    for name, spoil in AWKWARD.items():
        points, others = (part.clone().requires_grad_() for part in spoil(support, pool))
        trace = learner(points, one_hot, others, Settings(method, distance, steps=3))
        log_probs = trace.log_probabilities(others)
        assert trace.prototypes[-1].isfinite().all(), name
        assert_close(log_probs.exp().sum(dim=-1), torch.ones(len(others)), msg=name)
        assert not torch.autograd.grad(log_probs.exp()[0, 0], points)[0].isnan().any(), name


@every_method_and_distance
def test_a_picture_never_counts_for_more_than_one(learner, method, distance):
    for step in learner(*episode(0)[:3], Settings(method, distance, steps=3)).steps:
        assert (step.weights >= 0).all()
        assert_close(step.weights.sum(dim=-1) + step.rejected, torch.ones(7).double())


@every_method
@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "mahalanobis"])
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e6, 0), (1, 1e4)])
def test_generic_defaults_ignore_scale_and_offset(method, distance, scale, offset):
    learner, settings = shaken_learner(generic=True), Settings(method, distance, steps=2)
    support, one_hot, pool, queries = episode(0)
    plain = learner(support, one_hot, pool, settings).log_probabilities(queries)
    moved = learner(support * scale + offset, one_hot, pool * scale + offset, settings)
    assert_close(moved.log_probabilities(queries * scale + offset), plain)


@every_method
def test_a_longer_run_begins_as_a_shorter_one(learner, method):
    support, one_hot, pool, queries = episode(0)
    long = learner(support, one_hot, pool, Settings(method, steps=4))
    assert (len(long.prototypes), len(long.counts), len(long.steps)) == (5, 5, 4)
    for steps in range(4):
        short = learner(support, one_hot, pool, Settings(method, steps=steps))
        assert_close(short.log_probabilities(queries), long.log_probabilities(queries, steps))


def test_a_trace_cannot_be_reassigned(learner):
    trace = learner(*episode(0)[:3], Settings("masked"))
    for record in (trace, trace.steps[0]):
        for field in dataclasses.fields(record):
            with pytest.raises(dataclasses.FrozenInstanceError):
                setattr(record, field.name, None)
    for history in (trace.prototypes, trace.counts, trace.steps):
        with pytest.raises(TypeError):
            history[0] = None


def test_making_a_learner_leaves_the_random_state_alone():
    before = torch.get_rng_state()
    Learner()
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"method": "kmeans"}, "Unknown method 'kmeans'. Choose from: none, hard"),
        ({"distance": "l2"}, "Unknown distance 'l2'"),
        ({"steps": -1}, "steps must be a whole number"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"temperature": 0}, "temperature must be a number above 0"),
        ({"radius": float("nan")}, "radius must be a number above 0"),
        ({"mask": 0.5}, "mask must be two numbers"),
        ({"mask": (1, "2")}, "mask must be two numbers"),
    ],
)
def test_a_wrong_setting_is_named(wrong, message):
    with pytest.raises(InputError, match=message):
        Settings(**wrong)
