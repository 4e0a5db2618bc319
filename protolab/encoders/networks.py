"""The networks that encoders are made of. Each maps (B, C, H, W) in [0, 1] to (B, D)."""

from collections.abc import Callable

from torch import nn


def pixels(channels: int) -> nn.Module:
    """No network at all: the embedding is the picture."""
    return nn.Flatten()


def conv4(channels: int) -> nn.Module:
    """The network of both papers: 64 outputs at 28×28, and 1,600 at 84×84."""
    return nn.Sequential(*(_block(inputs, 64) for inputs in (channels, 64, 64, 64)), nn.Flatten())


def _block(inputs: int, outputs: int) -> nn.Module:
    # Pooling and ReLU commute, and pooling first leaves ReLU a quarter of the work.
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.MaxPool2d(2),
        nn.ReLU(),
    )


ARCHITECTURES: dict[str, Callable[[int], nn.Module]] = {"pixels": pixels, "conv4": conv4}
