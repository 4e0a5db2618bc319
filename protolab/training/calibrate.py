"""Fitting the few parameters that come after the embedding, on validation classes."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from protolab.data.episodes import JUNK, Episodes, EpisodeSampler, EpisodeShape
from protolab.encoders import Encoder
from protolab.errors import InputError
from protolab.methods.learner import Learner
from protolab.methods.prototypes import log_probabilities, prototype_loss
from protolab.methods.refine import Trace
from protolab.methods.settings import DISTANCES, METHODS, Settings

ROUNDS = 160
EPISODES_PER_ROUND = 8
LEARNING_RATE = 0.05
# This much of the loss asks a method to find the junk. More costs accuracy on validation classes.
JUNK_LOSS_SHARE = 0.05

# Each round draws its episodes' shape from these, so that one calibration suits them all.
WAYS = (2, 3, 4, 5, 5, 7, 10)
SHOTS = (1, 1, 1, 2, 3, 5)
UNLABELED = (1, 2, 3, 5, 5, 10, 20)  # per class
JUNK_RATIOS = (0, 0, 0.3, 0.5, 1, 1, 2)  # distractor classes per real class
STEPS = (1, 1, 2, 3, 5)
QUERIES = 5


@dataclass(frozen=True)
class Round:
    """One batch of episodes, and how many steps to refine them for."""

    vectors: Tensor
    episodes: Episodes
    shot: int
    steps: int

    def run(self, learner: Learner, settings: Settings) -> tuple[Trace, Tensor]:
        """The trace, and the queries' distances from its last prototypes."""
        support, pool, queries = self.episodes.look_up(self.vectors)
        trace = learner(support, self.episodes.one_hot(), pool, settings)
        return trace, trace.distances(queries)


def calibrate(
    encoder: Encoder, groups: Sequence[tuple[Tensor, Tensor]], rounds: int = ROUNDS, seed: int = 0
) -> None:
    """Set the encoder's mean and scale, and fit its learner afresh, in place.

    Each group is one data set's raw network outputs (n, D) and labels (n,). The groups count
    equally, and an episode's classes come from one of them. Time is proportional to `rounds`.
    """
    groups = [(outputs.detach().float().cpu(), labels.cpu()) for outputs, labels in groups]
    mean = torch.stack([outputs.mean(dim=0) for outputs, _ in groups]).mean(dim=0)
    variance = torch.stack([(outputs - mean).square().sum(-1).mean() for outputs, _ in groups])
    scale = variance.mean().sqrt()  # embeddings are then about 1 long
    if not 0 < scale < math.inf:
        raise InputError("Can't calibrate: the embeddings are all alike, or are not finite.")
    groups = [((outputs - mean) / scale, labels) for outputs, labels in groups]

    choices, generator = random.Random(seed), torch.Generator().manual_seed(seed)
    plan = [_draw_round(*groups[i % len(groups)], choices, generator) for i in range(rounds)]
    learner = Learner(encoder.spec.distance).requires_grad_(False)
    for distance in DISTANCES:
        # At one shot the learner swaps Mahalanobis for Euclidean, which has its own calibration.
        own = [part for part in plan if distance != "mahalanobis" or part.shot > 1] or plan
        _fit_temperature(learner, distance, own)
        for method in METHODS:
            _fit_method(learner, distance, method, own)

    encoder.mean.copy_(mean)
    encoder.scale.copy_(scale)
    encoder.learner.load_state_dict(learner.state_dict())
    vars(encoder).pop("fingerprint", None)  # it was cached from the old mean and scale


def _draw_round(
    vectors: Tensor, labels: Tensor, choices: random.Random, generator: torch.Generator
) -> Round:
    """Episodes of a random shape, cut down to what these classes can fill."""
    _, labels, sizes = labels.unique(return_inverse=True, return_counts=True)
    if (sizes >= 2).sum() < 2:
        raise InputError(
            "Calibration needs at least two validation classes of two pictures each, "
            f"but their sizes are {sizes.tolist()}."
        )
    room = int(sizes[sizes >= 2].median())
    shot = min(choices.choice(SHOTS), room // 2)
    queries = min(QUERIES, max(1, (room - shot) // 2))
    unlabeled = min(choices.choice(UNLABELED), room - shot - queries)

    usable = (sizes[labels] >= shot + queries + unlabeled).nonzero()[:, 0]
    classes, labels = labels[usable].unique(return_inverse=True)
    junk_ratio = choices.choice(JUNK_RATIOS)
    way = max(2, min(choices.choice(WAYS), int(len(classes) / (1 + junk_ratio))))
    distractors = min(math.ceil(way * junk_ratio), len(classes) - way)
    shape = EpisodeShape(way, shot, queries, unlabeled, distractors)
    sampler = EpisodeSampler(labels, [str(label) for label in classes.tolist()], shape)
    episodes = sampler.sample(EPISODES_PER_ROUND, generator).within(usable)
    return Round(vectors, episodes, shot, choices.choice(STEPS))


def _fit_temperature(learner: Learner, distance: str, plan: Sequence[Round]) -> None:
    """The T under which plain prototypes give the true classes the highest likelihood."""
    settings = Settings("none", distance, steps=0)
    distances = [part.run(learner, settings)[1] for part in plan]
    labels = [part.episodes.query_labels for part in plan]
    # A little doubt about each label keeps T above zero when no query is ever wrong (Platt 1999).
    doubt = 1 / (2 + min(len(part.vectors) for part in plan))

    def loss(log_temperature: float) -> float:
        log_probs = [log_probabilities(part, math.exp(log_temperature)) for part in distances]
        return sum(
            float((1 - doubt) * prototype_loss(part, truth) - doubt * part.mean())
            for part, truth in zip(log_probs, labels, strict=True)
        )

    typical = math.log(sum(float(part.mean()) for part in distances) / len(distances))
    best = minimize_scalar(loss, bounds=(typical - 8, typical + 2), options={"xatol": 0.005})
    learner.calibration(distance).log_temperature.fill_(best.x)


@torch.enable_grad()
def _fit_method(learner: Learner, distance: str, name: str, plan: Sequence[Round]) -> None:
    method = learner.calibration(distance).methods[name]
    if not (parameters := list(method.parameters())):
        return
    method.requires_grad_(True)
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE, betas=(0.8, 0.95))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, len(plan))
    for part in plan:
        loss = _refinement_loss(learner, Settings(name, distance, part.steps), part)
        optimizer.zero_grad()
        if loss.requires_grad:  # tiny classes leave no pool to refine with
            loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        schedule.step()
    method.requires_grad_(False)


def _refinement_loss(learner: Learner, settings: Settings, part: Round) -> Tensor:
    """Classify the queries well, keep the pool's real pictures, and shut its junk out.

    The second part also frees a method that starts out rejecting the whole pool: the prototypes
    then never move, so the queries alone would give it no gradient.
    """
    trace, distances = part.run(learner, settings)
    log_probs = log_probabilities(distances, trace.temperature)
    loss = (1 - JUNK_LOSS_SHARE) * prototype_loss(log_probs, part.episodes.query_labels)
    real = part.episodes.pool_labels != JUNK
    for step in trace.steps:
        kept = step.weights.sum(dim=-1)
        likelihood = torch.where(real, kept + 1e-30, step.rejected + 1e-6)
        loss = loss - JUNK_LOSS_SHARE / len(trace.steps) * likelihood.log().mean()
    return loss
