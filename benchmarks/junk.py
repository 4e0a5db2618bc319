"""What junk in the pool does to each refinement, and how well "none of these" finds it.

    python benchmarks/junk.py [--encoder drawings] [--split test] [--episodes 2000] [--steps 1]

Needs Omniglot and Quick, Draw! under PROTOLAB_DATA. All methods see the same 5-way episodes.
The generated doodles stand for data of a kind that the encoder was not calibrated on.
"""

from dataclasses import replace

import numpy as np
import torch
import typer
from sklearn.metrics import roc_auc_score
from torch import Tensor

from protolab.classifier import UNKNOWN_THRESHOLD
from protolab.data.cache import prepared
from protolab.data.datasets import load_dataset
from protolab.data.episodes import EpisodeShape
from protolab.encoders import load_encoder
from protolab.evaluation import draw_episodes, score_episodes
from protolab.evaluation.episodes import score_batch
from protolab.methods.learner import Learner
from protolab.methods.settings import DEFAULT_STEPS, Settings

POOLS = {
    "0% junk": EpisodeShape(unlabeled=5),
    "50%": EpisodeShape(unlabeled=5, distractors=5),
    "90%": EpisodeShape(unlabeled=1, distractors=9, per_distractor=5),
    "100%": EpisodeShape(distractors=5, per_distractor=5),
}
PAPERS = ("soft", "cluster", "masked")


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:28}" + "".join(f"{cell:>15}" for cell in cells))


def refinement(vectors: Tensor, labels: Tensor, learner: Learner, count: int, steps: int) -> None:
    plain, *papers, guarded = every = [
        Settings(method, steps=steps) for method in ("none", *PAPERS, "guarded")
    ]
    scores = [score_episodes(vectors, labels, s, every, learner, count) for s in POOLS.values()]
    print_row("1-shot, in points", list(POOLS))
    print_row("no refinement", [f"{100 * pool.accuracy(plain).mean:.2f}" for pool in scores])
    rows = {each.method: [pool.gain(each, plain) for pool in scores] for each in every[1:]}
    rows["guarded − the paper's best"] = [
        min((pool.gain(guarded, each) for each in papers), key=lambda gain: gain.mean)
        for pool in scores
    ]
    for title, gains in rows.items():
        print_row(title, [f"{100 * gain.mean:+.2f} ± {100 * gain.ci95:.2f}" for gain in gains])

    shares = []
    for shape in POOLS.values():
        episodes = next(draw_episodes(labels, shape, count, seed=0))
        support, pool, _ = episodes.look_up(vectors)
        step = learner(support, episodes.one_hot(), pool, Settings("guarded", steps=1)).steps[0]
        shares.append(f"{step.details['junk_share'].mean():.0%}")
    print_row("estimated junk share", shares)


def uneven(vectors: Tensor, labels: Tensor, learner: Learner, count: int, steps: int) -> None:
    """Clean pools that hold only two of the five classes."""
    plain, *refined = every = [Settings(m, steps=steps) for m in ("none", *PAPERS, "guarded")]
    print_row("2 of 5 classes in the pool", [each.method for each in refined])
    for unlabeled in (10, 50):
        shape = EpisodeShape(unlabeled=unlabeled)
        if shape.per_class > labels.bincount().min():
            continue
        gains = []
        for episodes in draw_episodes(labels, shape, count, seed=0):
            stay = episodes.pool_labels[0] < 2
            pool, truth = episodes.pool[:, stay], episodes.pool_labels[:, stay]
            thinned = replace(episodes, pool=pool, pool_labels=truth)
            scores = score_batch(vectors, thinned, every, learner)
            gains.append([scores[each] - scores[plain] for each in refined])
        means = np.concatenate(gains, axis=1).mean(axis=1)
        print_row(f"{2 * unlabeled} pictures", [f"{100 * mean:+.2f}" for mean in means])


def none_of_these(vectors: Tensor, labels: Tensor, learner: Learner, count: int, shot: int) -> None:
    shape = EpisodeShape(shot=shot, distractors=5, per_distractor=5)
    parts = []
    for episodes in draw_episodes(labels, shape, count, seed=0):
        support, strangers, queries = episodes.look_up(vectors)
        trace = learner(support, episodes.one_hot(), strangers, Settings(steps=0))
        parts.append([trace.unknown_probability(x).flatten() for x in (queries, strangers)])
    taught, untaught = np.concatenate(parts, axis=1)
    auroc = roc_auc_score(np.repeat([0, 1], len(taught)), np.concatenate([taught, untaught]))
    print(
        f"None of these, {shot}-shot: AUROC {auroc:.4f}; said of "
        f"{np.mean(untaught > UNKNOWN_THRESHOLD):.1%} of untaught pictures and "
        f"{np.mean(taught > UNKNOWN_THRESHOLD):.1%} of taught ones."
    )


def main(
    encoder: str = "drawings", split: str = "test", episodes: int = 2000, steps: int = DEFAULT_STEPS
) -> None:
    model = load_encoder(encoder)
    for name in ("omniglot", "quickdraw", "doodles"):
        data = load_dataset(name, split)
        vectors = torch.from_numpy(model.embed_prepared(prepared(data, model.prepare)))
        labels = torch.from_numpy(data.labels)
        print(f"\n{name}: {len(data.class_names)} {split} classes, {episodes:,} episodes")
        refinement(vectors, labels, model.learner, episodes, steps)
        uneven(vectors, labels, model.learner, episodes, steps)
        for shot in (1, 5):
            none_of_these(vectors, labels, model.learner, episodes, shot)


if __name__ == "__main__":
    typer.run(main)
