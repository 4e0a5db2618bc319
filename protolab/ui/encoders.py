"""The encoders that pages use, each loaded once for all visitors."""

from functools import cache

from protolab.encoders import Encoder, load_encoder


@cache
def shared_encoder(name: str) -> Encoder:
    return load_encoder(name)
