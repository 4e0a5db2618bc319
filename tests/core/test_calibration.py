import pytest
import torch
from torch import nn

from protolab.data.episodes import JUNK, EpisodeShape
from protolab.encoders import Encoder, EncoderSpec, load_encoder
from protolab.encoders.preprocessing import Preprocessing
from protolab.errors import InputError
from protolab.evaluation import draw_episodes, score_episodes
from protolab.methods.method import Method, Step
from protolab.methods.settings import DISTANCES, METHODS, Settings
from protolab.training.calibrate import calibrate
from tests.core.cases import clusters, write_classes


def new_encoder():
    return Encoder(EncoderSpec("pixels", Preprocessing("ink", 6))).requires_grad_(False)


def group(classes, size, seed=0, spread=1.1):
    """Raw outputs, far from the origin and from unit length."""
    vectors, labels = clusters(classes, size, features=36, spread=spread, seed=seed)
    return torch.tensor(vectors) * 50 + 300, torch.tensor(labels)


@pytest.fixture(scope="module")
def fitted():
    """A calibrated encoder, with the embeddings and labels of classes that it has not seen."""
    encoder = new_encoder()
    calibrate(encoder, [group(40, 30), group(40, 12, seed=1)], rounds=60)
    outputs, labels = group(40, 50, seed=2)
    return encoder, encoder(outputs), labels


def run(fitted, shape, settings):
    encoder, vectors, labels = fitted
    episodes = next(draw_episodes(labels, shape, 100, seed=0))
    support, pool, queries = episodes.look_up(vectors)
    trace = encoder.learner(support, episodes.one_hot(), pool, settings)
    return episodes, trace, trace.log_probabilities(queries).exp()


def test_embeddings_are_centred_and_about_one_long(fitted):
    _, vectors, _ = fitted
    assert vectors.mean(dim=0).norm() < 0.2
    assert vectors.square().sum(dim=-1).mean().item() == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize(("way", "shot"), [(2, 1), (10, 1), (5, 2), (10, 5)])
def test_confidence_matches_accuracy(fitted, distance, way, shot):
    episodes, _, probabilities = run(fitted, EpisodeShape(way, shot), Settings("none", distance))
    confidence, answers = probabilities.max(dim=-1)
    accuracy = (answers == episodes.query_labels).float().mean()
    assert confidence.mean().item() == pytest.approx(accuracy.item(), abs=0.06)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("method", ["cluster", "masked"])
@pytest.mark.parametrize("unlabeled", [2, 30])
def test_the_defences_keep_real_pictures_and_reject_junk(fitted, method, distance, unlabeled):
    shape = EpisodeShape(shot=2, unlabeled=unlabeled, distractors=5)
    episodes, trace, _ = run(fitted, shape, Settings(method, distance, steps=5))
    junk = episodes.pool_labels == JUNK
    # With its one radius the cluster lets more in as prototypes firm up, so only ratios last.
    assert trace.steps[0].rejected[junk].mean() > 0.4
    for step in trace.steps:
        assert step.rejected[~junk].mean() < step.rejected[junk].mean() / 2


def test_refinement_pays_and_the_defences_beat_soft_k_means_on_junk(fitted):
    encoder, vectors, labels = fitted
    plain, soft, *defences = every = [Settings(m) for m in ("none", "soft", "cluster", "masked")]
    clean, dirty = (
        score_episodes(vectors, labels, shape, every, encoder.learner, episodes=500)
        for shape in (EpisodeShape(unlabeled=5), EpisodeShape(unlabeled=5, distractors=10))
    )
    for defence in defences:
        assert clean.gain(defence, over=plain).mean > 0.05
        assert dirty.gain(defence, over=soft).mean > 0


def test_the_seed_alone_decides_the_result():
    first, second = new_encoder(), new_encoder()
    calibrate(first, [group(6, 8)], rounds=4, seed=1)
    calibrate(second, [group(6, 8)], rounds=4, seed=2)
    assert (
        first.learner.calibration().log_temperature != second.learner.calibration().log_temperature
    )
    with torch.no_grad():
        calibrate(second, [group(6, 8)], rounds=4, seed=1)
    torch.testing.assert_close(second.state_dict(), first.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("sizes", [(6, 6, 6), (2, 2), (1, 2, 40), (1, 1, 3, 9)])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_few_small_classes_are_enough(sizes, spread):
    outputs, labels = group(len(sizes), 40, spread=spread)
    keep = torch.arange(len(labels)) % 40 < torch.tensor(sizes)[labels]
    encoder = new_encoder()
    before = encoder.fingerprint
    calibrate(encoder, [(outputs[keep], labels[keep] * 7)], rounds=4)
    assert all(tensor.isfinite().all() for tensor in encoder.state_dict().values())
    assert encoder.learner.calibration().log_temperature.exp() > 0.01  # still soft
    assert encoder.fingerprint != before


def test_what_cannot_be_calibrated_is_explained():
    outputs, labels = group(3, 6)
    with pytest.raises(InputError, match=r"two validation classes .* \[6, 1\]"):
        calibrate(new_encoder(), [(outputs[:7], labels[:7])])
    with pytest.raises(InputError, match="all alike"):
        calibrate(new_encoder(), [(outputs * 0, labels)])


class Dimmer(Method):
    """A new method, which starts by shutting nearly everything out."""

    def __init__(self):
        super().__init__()
        self.level = nn.Parameter(torch.tensor(-20.0))

    def forward(self, pool):
        masks = self.level.sigmoid().expand_as(pool.distances)
        return Step(pool.distances, pool.soft_assignments(), masks)


def test_a_new_method_is_fitted_even_if_it_starts_by_swallowing_the_pool(monkeypatch):
    monkeypatch.setitem(METHODS, "dimmer", f"{__name__}:Dimmer")
    encoder = new_encoder()
    calibrate(encoder, [group(10, 12)], rounds=30)
    assert encoder.learner.calibration().methods["dimmer"].level > -19.8


def test_the_command_recalibrates_without_touching_the_network(protolab, tmp_path):
    for seed in range(2):
        write_classes(tmp_path / "data", [f"{name}{seed}" for name in "abc"], 4, seed)
    out = tmp_path / "new.safetensors"
    assert (
        protolab("calibrate", "untrained", tmp_path / "data", "--out", out, "--rounds", 4).status
        == 0
    )
    old, new = load_encoder("untrained"), load_encoder(out)
    torch.testing.assert_close(new.network.state_dict(), old.network.state_dict())
    assert new.learner.calibration().log_temperature != old.learner.calibration().log_temperature
    assert new.spec.provenance["recalibrated"]["data"] == ["data"]
