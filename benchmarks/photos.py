"""The photo encoders against MobileNetV2 with a trained dense head, as in Teachable Machine.

    python benchmarks/photos.py [--validation] [--episodes 1000] [--head-episodes 200]

All are scored on the same 5-way episodes. The head is slow to train, so it gets the first few.
"""

import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn.functional import cross_entropy

from protolab.data.dataset import Dataset
from protolab.data.datasets import load_dataset
from protolab.data.episodes import Episodes, EpisodeShape
from protolab.encoders import Encoder, load_encoder
from protolab.encoders.hub import PHOTO_ENCODERS
from protolab.encoders.photos import join
from protolab.evaluation import Estimate, draw_episodes, score_episodes
from protolab.methods.settings import Settings
from protolab.paths import data_folder
from protolab.training.photo_sets import cached_views, first_pictures, validation_sets

# Teachable Machine's defaults.
UNITS, EPOCHS, BATCH, LEARNING_RATE = 100, 50, 16, 1e-3


def head_accuracies(features: Tensor, episodes: Episodes) -> Tensor:
    """Train one head for each episode, side by side."""
    support, _, queries = episodes.look_up(features)
    count, examples, width = support.shape
    hidden = (torch.randn(count, width, UNITS) / width**0.5).requires_grad_()
    bias = torch.zeros(count, 1, UNITS, requires_grad=True)
    output = (torch.randn(count, UNITS, episodes.classes.shape[1]) / UNITS**0.5).requires_grad_()

    def logits(points: Tensor) -> Tensor:
        return (points @ hidden + bias).relu() @ output

    optimizer = torch.optim.Adam([hidden, bias, output], LEARNING_RATE, fused=True)
    for _ in range(EPOCHS):
        for batch in torch.randperm(examples).split(BATCH):
            loss = cross_entropy(logits(support[:, batch]).mT, episodes.support_labels[:, batch])
            optimizer.zero_grad()
            (count * loss).backward()
            optimizer.step()
    return (logits(queries).argmax(dim=-1) == episodes.query_labels).double().mean(dim=-1)


def percent(estimate: Estimate, sign: str = "") -> str:
    return f"{100 * estimate.mean:{sign}.1f} ± {100 * estimate.ci95:.1f}"


def compare(data: Dataset, encoders: dict[str, Encoder], episodes: int, head_episodes: int) -> None:
    views, room = cached_views(data), int(np.bincount(data.labels).min())
    default, plain, guarded = Settings(), Settings("none"), Settings("guarded")
    for shot in (1, min(5, room - 1)):
        print(f"\n{data.name}, 5-way {shot}-shot")
        shape = EpisodeShape(5, shot, queries=min(10, room - shot))
        pooled = views["parts"].square()  # MobileNetV2's usual features
        head = torch.cat([
            head_accuracies(pooled, block[start : start + 4])
            for block in draw_episodes(data.labels, shape, head_episodes, seed=0)
            for start in range(0, len(block), 4)
        ]).numpy()  # fmt: skip
        print(f"  {'dense head':13} {percent(Estimate.of(head))}")
        for name, encoder in encoders.items():
            vectors = (join(views, name) - encoder.mean) / encoder.scale
            scores = score_episodes(
                vectors, data.labels, shape, [default], encoder.learner, episodes
            )
            lead = Estimate.of(scores.per_episode[default][:head_episodes] - head)
            line = f"  {name:13} {percent(scores.accuracy(default))}  lead {percent(lead, '+')}"
            for pool, pooled_shape in pools(shot, room, len(data.class_names)).items():
                scores = score_episodes(
                    vectors, data.labels, pooled_shape, [plain, guarded], encoder.learner, episodes
                )
                line += f"  guarded, {pool} {percent(scores.gain(guarded, plain), '+')}"
            print(line, flush=True)


def pools(shot: int, room: int, classes: int) -> dict[str, EpisodeShape]:
    """Five pictures of each class, or else five of each of up to five other classes."""
    if room < shot + 10:
        return {}
    junk = EpisodeShape(5, shot, 5, distractors=min(5, classes - 5), per_distractor=5)
    return {"clean pool": EpisodeShape(5, shot, 5, unlabeled=5), "pure junk": junk}


def main(validation: bool = False, episodes: int = 1000, head_episodes: int = 200) -> None:
    torch.manual_seed(0)
    encoders = {name: load_encoder(name, "cpu") for name in PHOTO_ENCODERS}
    for data in validation_sets() if validation else scored_sets():
        compare(data, encoders, episodes, min(episodes, head_episodes))


def scored_sets() -> list[Dataset]:
    return [
        first_pictures("hand signs", load_dataset(data_folder() / "hand_signs", "test"), each=30),
        first_pictures("miniImageNet test", load_dataset("miniimagenet", "test"), each=20),
    ]


if __name__ == "__main__":
    typer.run(main)
