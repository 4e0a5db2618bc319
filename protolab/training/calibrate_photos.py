"""Rebuild the photo encoders' files: python -m protolab.training.calibrate_photos [NAME...]"""

import sys
from collections.abc import Sequence

import torch

from protolab.encoders import Encoder, EncoderSpec, save_encoder
from protolab.encoders.files import NAMED
from protolab.encoders.hub import CATALOG, PHOTO_ENCODERS
from protolab.encoders.photos import PREPROCESSING, join
from protolab.errors import check_choice
from protolab.training.calibrate import ROUNDS, calibrate
from protolab.training.photo_sets import cached_views, validation_sets

# The staged sets are many, so the real ones are drawn from more often.
REPEATS = {"miniImageNet": 3, "CUB": 2}


def rebuild(names: Sequence[str]) -> None:
    for name in names:
        check_choice("photo encoder", name, PHOTO_ENCODERS)
    sets = {data: cached_views(data) for data in validation_sets()}
    for name in names:
        provenance = {
            "backbones": [backbone.repository for backbone in CATALOG[name].backbones],
            "calibration": {"data": [data.name for data in sets], "rounds": ROUNDS, "seed": 0},
        }
        encoder = Encoder(EncoderSpec(name, PREPROCESSING, "mahalanobis", provenance))
        groups = [
            (join(views, name), torch.from_numpy(data.labels))
            for data, views in sets.items()
            for _ in range(REPEATS.get(data.name, 1))
        ]
        calibrate(encoder, groups)
        save_encoder(encoder, NAMED[name])
        print(f"Saved {NAMED[name]}.", flush=True)


if __name__ == "__main__":
    rebuild(sys.argv[1:] or PHOTO_ENCODERS)
