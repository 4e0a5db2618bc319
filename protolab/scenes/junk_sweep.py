"""Accuracy against the pool's junk share, over many deals of the same stock."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch

from protolab.data.episodes import Episodes
from protolab.encoders import Encoder
from protolab.evaluation.episodes import score_batch
from protolab.evaluation.scores import Estimate
from protolab.methods.settings import Settings
from protolab.scenes.deal import Deal, deal_episodes, most_distractors, most_unlabeled
from protolab.scenes.stock import Stock
from protolab.workspace.cards import embed_cards

SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
EPISODES = 100
NUMBERS_PER_BATCH = 2**21


def pool_size(stock: Stock, deal: Deal) -> int:
    """The deal's pool, cut down so that the stock could fill it at any junk share."""
    wanted = deal.unlabeled + deal.distractors
    return min(wanted, most_unlabeled(stock, deal), most_distractors(stock, deal))


def with_junk_share(deal: Deal, size: int, share: float) -> Deal:
    distractors = round(size * share)
    return replace(deal, unlabeled=size - distractors, distractors=distractors)


def junk_sweep(stock: Stock, deal: Deal, encoder: Encoder, settings: Settings) -> list[Estimate]:
    """The mean accuracy at each of SHARES. All settings see the same EPISODES deals."""
    size, deal = pool_size(stock, deal), replace(deal, seed=0)
    return [_accuracy(stock, with_junk_share(deal, size, s), encoder, settings) for s in SHARES]


@lru_cache(maxsize=512)
def _accuracy(stock: Stock, deal: Deal, encoder: Encoder, settings: Settings) -> Estimate:
    vectors = torch.from_numpy(embed_cards(encoder, stock.cards))
    episodes = _dealt(stock, deal)
    pictures = episodes.support.shape[1] + episodes.pool.shape[1] + episodes.queries.shape[1]
    size = max(1, NUMBERS_PER_BATCH // (pictures * encoder.dimensions))
    batches = [episodes[start : start + size] for start in range(0, EPISODES, size)]
    scored = [score_batch(vectors, batch, [settings], encoder.learner) for batch in batches]
    return Estimate.of(np.concatenate([part[settings] for part in scored]))


@lru_cache(maxsize=len(SHARES))
def _dealt(stock: Stock, deal: Deal) -> Episodes:
    return deal_episodes(stock, deal, EPISODES)
