import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from protolab.data.episodes import JUNK, EpisodeSampler, EpisodeShape
from protolab.errors import InputError


def sample(sizes, shape, count=20, seed=0):
    generator = torch.Generator().manual_seed(seed)
    labels = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    labels = labels[torch.randperm(len(labels), generator=torch.Generator().manual_seed(0))]
    sampler = EpisodeSampler(labels, "abcdefghij"[: len(sizes)], shape)
    return labels, sampler.sample(count, generator)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.builds(
        EpisodeShape,
        way=st.integers(2, 4),
        shot=st.integers(1, 3),
        queries=st.integers(1, 3),
        unlabeled=st.integers(0, 3),
        distractors=st.integers(0, 3),
        per_distractor=st.none() | st.integers(0, 9),
    ),
    st.lists(st.integers(9, 15), min_size=7, max_size=10),
)
def test_episodes_have_their_shape_and_never_repeat_a_picture(shape, sizes):
    labels, episodes = sample(sizes, shape, count=5)
    per_distractor = shape.unlabeled if shape.per_distractor is None else shape.per_distractor
    for episode in map(episodes.__getitem__, range(5)):
        pictures = torch.cat([episode.support, episode.queries, episode.pool])
        assert len(pictures.unique()) == len(pictures) == shape.pictures
        assert len(episode.classes.unique()) == shape.way
        real = episode.pool_labels != JUNK
        for part, truth, count in [
            (episode.support, episode.support_labels, shape.shot),
            (episode.queries, episode.query_labels, shape.queries),
            (episode.pool[real], episode.pool_labels[real], shape.unlabeled),
        ]:
            assert torch.equal(labels[part], episode.classes[truth])
            assert truth.bincount(minlength=shape.way).tolist() == [count] * shape.way
        junk, counts = labels[episode.pool[~real]].unique(return_counts=True)
        assert not torch.isin(junk, episode.classes).any()
        assert counts.tolist() == ([per_distractor] * shape.distractors if per_distractor else [])


def test_the_seed_decides_the_episodes():
    shape = EpisodeShape(3, 1, 2, unlabeled=2, distractors=1)
    first, again, other = (sample([8] * 6, shape, seed=seed)[1] for seed in (1, 1, 2))
    assert all(map(torch.equal, vars(first).values(), vars(again).values()))
    assert not torch.equal(first.support, other.support)


def test_classes_are_equally_likely_and_so_are_their_pictures():
    sizes = torch.tensor([3, 10, 5, 7])
    labels, episodes = sample(sizes.tolist(), EpisodeShape(2, 1, 1), count=4000)
    expected = 4000 / 4 / sizes[labels].double()
    for part in (episodes.support, episodes.queries):
        assert chisquare(part[:, 0].bincount().double().numpy(), expected.numpy()).pvalue > 0.001


@pytest.mark.parametrize(
    ("sizes", "shape", "message"),
    [
        ([9, 4, 9], (2, 2, 2, 1), r"'b' has 4 pictures.* 5 .*2 support \+ 2 query \+ 1 unlabeled"),
        ([9, 9, 0], (2, 1, 1), "'c' has 0 pictures.* needs 2"),
        ([9, 5, 9], (2, 1, 1, 0, 1, 6), "'b' has 5 pictures.* needs 6 .*as distractors"),
        ([9, 9, 9], (2, 1, 1, 1, 2), "needs 4 classes.* has 3: 'a', 'b', 'c'"),
        ([9], (2, 1, 1), "needs 2 classes.* has 1: 'a'"),
        ([9, 9], (1, 1, 1), "way must be at least 2, not 1"),
        ([9, 9], (2, 0, 1), "shot must be at least 1, not 0"),
        ([9, 9], (2, 1, 1, -1), "unlabeled must be at least 0, not -1"),
    ],
)
def test_an_impossible_episode_is_explained(sizes, shape, message):
    with pytest.raises(InputError, match=message):
        sample(sizes, EpisodeShape(*shape))
