"""Guarded refinement and "none of these", beyond what holds for every method."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score
from torch.testing import assert_close

from protolab import PrototypeClassifier
from protolab.data.doodles import doodle, scribble
from protolab.data.episodes import EpisodeShape
from protolab.data.pictures import read_picture
from protolab.encoders import Encoder, EncoderSpec
from protolab.encoders.preprocessing import Preprocessing
from protolab.errors import InputError
from protolab.evaluation import draw_episodes, score_episodes
from protolab.evaluation.episodes import score_batch
from protolab.methods.learner import Learner
from protolab.methods.settings import Settings
from protolab.training.calibrate import calibrate
from tests.core import reference
from tests.core.cases import clusters, episode, every_method, shaken_learner

PLAIN, SOFT, GUARDED = map(Settings, ("none", "soft", "guarded"))
EXAMPLES = np.array([[0.0, 0.0], [6.0, 0.0]])


def with_pool(real, junk):
    """Two examples, `real` points around each, and a far blob of `junk` points."""
    places = [*EXAMPLES.tolist() * real, *[[3, 15]] * junk]
    pool = np.random.default_rng(0).normal(places, 0.7)
    return np.vstack([EXAMPLES, pool]), [0, 1] + [-1] * len(pool)


@pytest.mark.parametrize("temperature", [None, 1e-6, 1e6])
@pytest.mark.parametrize(("real", "junk"), [(20, 0), (15, 10), (5, 30), (0, 40), (1000, 3000)])
def test_the_junk_share_is_found(real, junk, temperature):
    model = PrototypeClassifier(temperature=temperature).fit(*with_pool(real, junk))
    assert model.junk_share_ == pytest.approx(junk / (junk + 2 * real), abs=0.05)


@pytest.mark.parametrize("junk", [1, 30, 5000])
def test_far_junk_moves_nothing_however_long_it_pulls(junk):
    model = PrototypeClassifier(steps=20).fit(*with_pool(0, junk))
    assert model.prototypes_ == pytest.approx(EXAMPLES, abs=0.01)


def test_a_picture_never_vouches_for_itself():
    first, *later = shaken_learner()(*episode(0)[:3], Settings("guarded", steps=4)).steps
    for step in later:
        for name in ("clarity", "doubt", "junk_share"):
            assert_close(step.details[name], first.details[name])


def test_there_is_no_junk_share_without_an_estimate():
    X, y = with_pool(3, 3)
    assert PrototypeClassifier().fit(X[:2], y[:2]).junk_share_ is None
    assert PrototypeClassifier(method="soft").fit(X, y).junk_share_ is None


def test_unknown_probabilities_match_the_reference():
    support, one_hot, pool, queries = episode(0)
    learner = shaken_learner()
    fitted, labels = learner.calibration(), one_hot.argmax(-1).numpy()
    distance = reference.make_distance("euclidean", support.numpy(), labels)
    rule = (distance, fitted.log_temperature.exp().item(), fitted.likeness.numpy(), np.zeros(5))
    odds = [
        [reference.likeness(query, support.numpy()[labels == c], *rule) for c in range(3)]
        for query in queries.numpy()
    ]
    by_bayes = 0.25 / (0.25 + 0.75 * np.exp(odds).mean(axis=1))
    trace = learner(support, one_hot, pool, GUARDED)
    assert trace.unknown_probability(queries).numpy() == pytest.approx(by_bayes)


@every_method
def test_junk_in_the_pool_stays_unknown_under_every_method(method):
    model = PrototypeClassifier(method=method, steps=5).fit(*with_pool(5, 30))
    queries = [[0.5, -0.5], [5, 1], [3, 15], [-40, 0]]
    assert model.predict_unknown(queries).tolist() == [False, False, True, True]
    assert set(model.predict(queries)) == {0, 1}
    assert not model.predict_unknown(queries, threshold=1).any()
    with pytest.raises(InputError, match="threshold must be a number from 0 to 1"):
        model.predict_unknown(queries, threshold=50)


def test_the_learner_follows_the_vectors_and_is_left_as_it_was():
    learner = Learner()
    trace = learner(*episode(0)[:3], Settings("masked"))
    assert trace.temperature.dtype == trace.steps[0].details["beta"].dtype == torch.float64
    assert {tensor.dtype for tensor in learner.state_dict().values()} == {torch.float32}


@pytest.fixture(scope="module")
def calibrated():
    """A calibrated learner, with the embeddings and labels of classes that it has not seen."""
    encoder = Encoder(EncoderSpec("pixels", Preprocessing("ink", 6))).requires_grad_(False)
    seen, unseen = (tuple(map(torch.tensor, clusters(40, 40, 36, 1.1, seed))) for seed in range(2))
    calibrate(encoder, [seen], rounds=60)
    return encoder.learner, encoder(unseen[0]), unseen[1]


def test_calibrated_it_gains_on_a_clean_pool_and_withstands_pure_junk(calibrated):
    learner, vectors, labels = calibrated
    clean, junk = (
        score_episodes(vectors, labels, shape, [PLAIN, SOFT, GUARDED], learner, 500)
        for shape in (EpisodeShape(unlabeled=5), EpisodeShape(distractors=5, per_distractor=5))
    )
    assert clean.gain(GUARDED, over=SOFT).mean > -0.005
    assert junk.gain(SOFT, over=PLAIN).mean < -0.03
    assert junk.gain(GUARDED, over=PLAIN).mean > -0.005


def gain(learner, vectors, episodes, settings):
    scores = score_batch(vectors, episodes, [PLAIN, settings], learner)
    return scores[settings].mean() - scores[PLAIN].mean()


@pytest.mark.parametrize("unlabeled", [10, 30])
def test_calibrated_it_loses_least_on_a_pool_that_lacks_most_classes(calibrated, unlabeled):
    learner, vectors, labels = calibrated
    even = next(draw_episodes(labels, EpisodeShape(unlabeled=unlabeled), 300, seed=0))
    stay = even.pool_labels[0] < 2
    uneven = replace(even, pool=even.pool[:, stay], pool_labels=even.pool_labels[:, stay])
    *papers, guarded = (
        gain(learner, vectors, uneven, Settings(method, steps=3))
        for method in ("soft", "cluster", "masked", "guarded")
    )
    assert max(papers) < -0.03
    assert guarded > max(papers) / 2


def test_calibrated_it_withstands_junk_in_data_that_lies_closer_together(calibrated):
    learner, vectors, labels = calibrated
    huddled = 0.5 * vectors + 0.8 * vectors[0]
    junk, half = (
        next(draw_episodes(labels, EpisodeShape(5, 1, 5, real, 5, 5), 300, seed=0))
        for real in (0, 5)
    )
    assert gain(learner, huddled, junk, Settings("guarded", steps=3)) > -0.01
    assert gain(learner, huddled, half, Settings("guarded", steps=3)) > 0.02


@pytest.mark.parametrize(("shot", "least"), [(1, 0.75), (5, 0.95)])
def test_calibrated_unknown_probabilities_mean_what_they_say(calibrated, shot, least):
    learner, vectors, labels = calibrated
    shape = EpisodeShape(6, shot, distractors=2, per_distractor=5)  # one in four is untaught
    episodes = next(draw_episodes(labels, shape, 200, seed=0))
    support, strangers, queries = episodes.look_up(vectors)
    trace = learner(support, episodes.one_hot(), strangers, Settings(steps=0))
    unknown = trace.unknown_probability(torch.cat([queries, strangers], dim=1))
    assert unknown.mean().item() == pytest.approx(0.25, abs=0.04)
    assert roc_auc_score(np.tile(np.arange(40) >= 30, len(unknown)), unknown.flatten()) > least


def test_a_scribble_is_none_of_these_and_a_hasty_cat_is_a_cat(protolab, tmp_path):
    examples = tmp_path / "examples"
    for name in ("cat", "house", "fish"):
        (examples / name).mkdir(parents=True)
        for seed in range(4):
            read_picture(doodle(name, seed, 0.4)).save(examples / name / f"{seed}.png")
    drawings = [*map(scribble, range(20)), *(doodle("cat", 9 + seed, 2) for seed in range(20))]
    files = [tmp_path / f"{number}.png" for number in range(40)]
    for drawing, file in zip(drawings, files, strict=True):
        read_picture(drawing).save(file)
    answers = json.loads(protolab("classify", examples, *files, "--json").out)
    unknown = [answer["unknown"] for answer in answers]
    assert sum(unknown[:20]) >= 16
    assert sum(unknown[20:]) <= 2
    lines = protolab("classify", examples, *files).out.splitlines()
    assert ["none of these" in line for line in lines] == unknown
