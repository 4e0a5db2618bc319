"""Cards: light handles on pictures, so that each is decoded and embedded only once."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from protolab.data.pictures import Picture
from protolab.encoders import Encoder

REMEMBERED_BYTES = 256 * 2**20

_embeddings: LRUCache[tuple[str, str], NDArray[np.float32]] = LRUCache(
    REMEMBERED_BYTES, getsizeof=lambda vector: vector.nbytes
)
_lock = threading.Lock()


@dataclass(frozen=True)
class Card:
    key: str  # equal keys mean equal content
    load: Callable[[], Picture] = field(compare=False)


def embed_cards(encoder: Encoder, cards: Sequence[Card]) -> NDArray[np.float32]:
    """(n, d), running the encoder only on cards that it has not met."""
    with _lock:
        known = {card: _embeddings.get((encoder.fingerprint, card.key)) for card in cards}
    new = [card for card, vector in known.items() if vector is None]
    fresh = dict(zip(new, encoder.embed(card.load() for card in new), strict=True))
    with _lock:
        _embeddings.update({(encoder.fingerprint, card.key): fresh[card].copy() for card in new})
    vectors = [fresh.get(card, known[card]) for card in cards]
    return np.array(vectors, dtype=np.float32).reshape(len(cards), encoder.dimensions)
