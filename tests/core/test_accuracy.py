"""The shipped encoder on real Quick, Draw! categories that it never learnt from."""

import json

import numpy as np
import pytest

from protolab import load_encoder
from protolab.data.datasets import load_dataset
from protolab.data.episodes import EpisodeShape
from protolab.data.pictures import read_picture
from protolab.evaluation import draw_episodes, score_episodes
from protolab.methods.settings import Settings

PER_CATEGORY = 30
PLAIN, SOFT, MASKED = map(Settings, ("none", "soft", "masked"))


@pytest.fixture(scope="module")
def drawings(data_folder, tmp_path_factory):
    """The first drawings of every test category as PNG files, and their categories."""
    data, folder = load_dataset("quickdraw", "test"), tmp_path_factory.mktemp("quickdraw")
    classes = range(len(data.class_names))
    chosen = np.concatenate([np.flatnonzero(data.labels == c)[:PER_CATEGORY] for c in classes])
    files = [folder / f"{index}.png" for index in chosen]
    for index, file in zip(chosen, files, strict=True):
        read_picture(data.pictures[index]).save(file, compress_level=1)
    return np.array(files), np.array(data.class_names)[data.labels[chosen]]


@pytest.fixture(scope="module")
def embedded(drawings):
    encoder = load_encoder("drawings")
    return encoder.embed(drawings[0]), drawings[1], encoder


@pytest.mark.parametrize(("shot", "least"), [(1, 0.68), (5, 0.85)])
def test_classify_is_accurate_on_png_files(protolab, drawings, embedded, tmp_path, shot, least):
    """The command scores what evaluation scores, which can afford enough episodes to be sure."""
    files, (vectors, labels, encoder), shape = drawings[0], embedded, EpisodeShape(5, shot)
    scores = score_episodes(vectors, labels, shape, [PLAIN], encoder.learner, 2000)
    assert scores.accuracy(PLAIN).mean >= least
    (drawn,) = draw_episodes(labels, shape, 4, seed=0)
    for index in range(len(drawn)):
        episode, examples = drawn[index], tmp_path / str(index)
        for picture in episode.support.tolist():
            (examples / labels[picture]).mkdir(parents=True, exist_ok=True)
            (examples / labels[picture] / files[picture].name).hardlink_to(files[picture])
        answers = json.loads(protolab("classify", examples, *files[episode.queries], "--json").out)
        right = [answer["label"] for answer in answers] == labels[episode.queries]
        assert right.mean() == pytest.approx(scores.per_episode[PLAIN][index])


def test_refinement_gains_five_points_and_masks_beat_soft_k_means_on_junk(embedded):
    vectors, labels, encoder = embedded
    clean, dirty = (
        score_episodes(vectors, labels, shape, [PLAIN, SOFT, MASKED], encoder.learner, 2000)
        for shape in (EpisodeShape(unlabeled=5), EpisodeShape(unlabeled=5, distractors=5))
    )
    assert clean.gain(SOFT, over=PLAIN).mean >= 0.05
    assert clean.gain(MASKED, over=PLAIN).mean >= 0.05
    advantage = dirty.gain(MASKED, over=SOFT)
    assert advantage.mean > advantage.ci95
