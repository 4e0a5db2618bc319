"""The encoders that pages use, each loaded once."""

from functools import cache, lru_cache

from protolab.encoders import Encoder, load_encoder
from protolab.encoders.hub import CATALOG, is_downloaded
from protolab.errors import InputError
from protolab.ui.access import visitor_id
from protolab.workspace.library import is_own, own_encoders, own_file

_load_named = cache(load_encoder)
_load_own = lru_cache(maxsize=32)(load_encoder)


def encoder_choices() -> dict[str, str]:
    """The titles, by name, of what this visitor can use at once: no choice needs a download."""
    ready = {name: listing.title for name, listing in CATALOG.items() if is_downloaded(name)}
    return ready | own_encoders(visitor_id())


def shared_encoder(name: str) -> Encoder:
    """A named encoder, or a visitor's own. Others use it too: change only a copy."""
    if not is_own(name):
        return _load_named(name)
    if not (file := own_file(name)):
        raise InputError("That encoder has been removed.")
    return _load_own(file)
