"""Small pictures for the browser, which fetches each one once and keeps it."""

import hmac
import io
import secrets
import threading
from functools import lru_cache

from cachetools import LRUCache
from PIL import Image, ImageOps

from protolab.encoders.preprocessing import Preprocessing
from protolab.workspace.cards import Card

SIDE = 96
INK_COLOUR = 24

_secret = secrets.token_bytes(16)  # only a visitor who was shown a card can know its address
_offered: LRUCache[str, tuple[Card, str]] = LRUCache(50_000)
_lock = threading.Lock()


def thumbnail_url(card: Card, kind: str) -> str:
    """`kind` is the encoder's preprocessing: "ink" gives dark lines on a clear ground."""
    kind = "ink" if kind == "ink" else "photo"  # cropped, never squeezed
    name = hmac.digest(_secret, f"{kind} {card.key}".encode(), "sha256")[:12].hex()
    with _lock:
        _offered[name] = card, kind
    return f"/thumbnails/{name}"


def thumbnail_bytes(name: str) -> bytes | None:
    with _lock:
        offer = _offered.get(name)
    return _render(*offer) if offer else None


@lru_cache(maxsize=5_000)
def _render(card: Card, kind: str) -> bytes:
    picture = Preprocessing(kind, SIDE).preview(card.load())
    if kind == "ink":
        picture = Image.merge(
            "LA", [Image.new("L", picture.size, INK_COLOUR), ImageOps.invert(picture)]
        )
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()
