"""Encoder files: safetensors, with the description as JSON in the header."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from protolab.device import pick_device
from protolab.encoders.encoder import Encoder, EncoderSpec
from protolab.encoders.hub import CATALOG, PHOTO_ENCODERS
from protolab.encoders.preprocessing import Preprocessing
from protolab.errors import InputError
from protolab.paths import ASSETS

FORMAT_VERSION = 1
NAMED = {name: ASSETS / "encoders" / f"{name}.safetensors" for name in CATALOG}
# These hold their own weights, and so need no download.
SHIPPED = {name: path for name, path in NAMED.items() if name not in PHOTO_ENCODERS}
DAMAGE = (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


def save_encoder(encoder: Encoder, path: str | os.PathLike[str]) -> None:
    tensors = {name: _compact(tensor.cpu()) for name, tensor in encoder.state_dict().items()}
    header = json.dumps({"format": FORMAT_VERSION, **asdict(encoder.spec)})
    partial = Path(f"{path}.partial")  # a crash must not destroy an earlier file
    try:
        partial.write_bytes(save(tensors, metadata={"protolab": header}))
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"Can't write {path}: {error.strerror}.") from error


def _compact(tensor: torch.Tensor) -> torch.Tensor:
    """In half precision, where that changes no value."""
    exact = tensor.is_floating_point() and torch.equal(tensor.half().to(tensor), tensor)
    return (tensor.half() if exact else tensor).contiguous()


def load_encoder(
    source: str | os.PathLike[str], device: str | torch.device | None = None
) -> Encoder:
    """An encoder by its name, or a saved one by its path. Photo encoders download on first use."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"An encoder is loaded by name or path, not {type(source).__name__}.")
    path = NAMED[source] if isinstance(source, str) and source in NAMED else Path(source)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for some names)
        raise InputError(f"No encoder {str(source)!r}: give a file or one of {', '.join(NAMED)}.")
    try:
        encoder = _read(path)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Can't read {path}: {error}.") from error
    except DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a ProtoLab encoder ({error}).") from error
    encoder.network.to(memory_format=torch.channels_last)
    return encoder.requires_grad_(False).to(pick_device(device))


def _read(path: Path) -> Encoder:
    with safe_open(path, framework="pt") as file:
        header = json.loads(file.metadata()["protolab"])
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if (version := header.pop("format")) > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}: update ProtoLab to open it.")
    preprocessing = Preprocessing(**header.pop("preprocessing"))
    encoder = Encoder(EncoderSpec(preprocessing=preprocessing, **header))
    # A method or a likeness that the file doesn't hold keeps its generic parameters.
    absent = encoder.load_state_dict(tensors, strict=False).missing_keys
    if missing := [name for name in absent if ".methods." not in name and "likeness" not in name]:
        raise LookupError(f"it lacks {missing[0]}")
    if broken := [name for name, tensor in tensors.items() if not tensor.isfinite().all()]:
        raise LookupError(f"{broken[0]} holds NaN or infinity")
    return encoder
