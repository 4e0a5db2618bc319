"""Encoders: networks that turn pictures into vectors, with all that is needed to use them."""

from protolab.encoders.encoder import Encoder, EncoderSpec
from protolab.encoders.files import SHIPPED, load_encoder, save_encoder

__all__ = ["SHIPPED", "Encoder", "EncoderSpec", "load_encoder", "save_encoder"]
