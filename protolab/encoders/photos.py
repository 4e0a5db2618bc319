"""Photo networks: views of frozen, pretrained backbones, joined side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, normalize

from protolab.encoders.hub import CATALOG, DINOV2, MOBILENET, Backbone, cached_weights, download
from protolab.encoders.preprocessing import Preprocessing
from protolab.errors import InputError

PREPROCESSING = Preprocessing("whole", 224)
IMAGENET_MEAN, IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class View:
    """One layer's features, averaged over each cell of a grid, at a length of `weight`."""

    layer: str
    grid: int = 1
    weight: float = 1.0

    def __call__(self, layers: Mapping[str, Tensor]) -> Tensor:
        cells = adaptive_avg_pool2d(layers[self.layer], self.grid)
        return self.weight * normalize(cells.flatten(1))


VIEWS = {
    "photos": (View("class token"), View("stage 7")),
    "photos-small": (View("stage 7"),),
    "dinov2": (View("class token"),),
}


class PhotoNetwork(nn.Module):
    """It has no weights of its own: encoders share the backbones, and files only name them."""

    def __init__(self, name: str) -> None:
        super().__init__()
        download(name)
        self.backbones, self.views = CATALOG[name].backbones, VIEWS[name]

    def forward(self, batch: Tensor) -> Tensor:
        mean, spread = batch.new_tensor([IMAGENET_MEAN, IMAGENET_SPREAD])[..., None, None]
        layers: dict[str, Tensor] = {}
        for backbone in self.backbones:
            layers |= LAYERS[backbone](
                load_backbone(backbone, batch.device), (batch - mean) / spread
            )
        return torch.cat([view(layers) for view in self.views], dim=1)


def _dinov2_layers(model: nn.Module, batch: Tensor) -> dict[str, Tensor]:
    tokens, maps = model.forward_intermediates(batch, norm=True)
    blocks = {f"block {number}": features for number, features in enumerate(maps, start=1)}
    return {**blocks, "class token": tokens[:, 0, :, None, None]}


def _mobilenet_layers(model: nn.Module, batch: Tensor) -> dict[str, Tensor]:
    return {"stage 7": model.forward_features(batch)}


LAYERS = {DINOV2: _dinov2_layers, MOBILENET: _mobilenet_layers}


@cache
def load_backbone(backbone: Backbone, device: torch.device) -> nn.Module:
    import timm

    file = cached_weights(backbone)
    options = {"img_size": PREPROCESSING.size} if backbone == DINOV2 else {}
    try:
        model = timm.create_model(
            backbone.name, True, pretrained_cfg_overlay={"file": file}, num_classes=0, **options
        )
    except SafetensorError as error:
        raise InputError(f"{file} is damaged ({error}).") from error
    return model.eval().requires_grad_(False).to(device, memory_format=torch.channels_last)
