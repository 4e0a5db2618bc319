"""`protolab calibrate`: fit an encoder's temperatures and refinements again, without training."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from protolab.cli.options import ENCODER_HELP, Device, Seed
from protolab.cli.output import show
from protolab.errors import InputError


def calibrate(
    encoder: Annotated[str, Argument(help=ENCODER_HELP)],
    datasets: Annotated[
        list[str], Argument(help="Names, folders or zips. Their validation classes are used.")
    ],
    out: Annotated[Path, Option(help="The encoder file to write.")],
    seed: Seed = 0,
    device: Device = None,
) -> None:
    """Fit an encoder's temperatures and refinements to data, leaving its network alone."""
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Can't write {out}: give a file name in a folder that exists.")

    import torch

    from protolab.data.cache import prepared
    from protolab.data.datasets import load_dataset
    from protolab.encoders import load_encoder, save_encoder
    from protolab.training import calibrate as calibration

    model = load_encoder(encoder, device)
    validation = [load_dataset(name, "val") for name in datasets]
    groups = []
    for data in validation:
        embeddings = torch.from_numpy(model.embed_prepared(prepared(data, model.prepare)))
        groups.append(
            (embeddings * model.scale.cpu() + model.mean.cpu(), torch.tensor(data.labels))
        )
    calibration.calibrate(model, groups, seed=seed)
    names = [data.name for data in validation]
    record = {"data": names, "seed": seed}
    model.spec = replace(model.spec, provenance={**model.spec.provenance, "recalibrated": record})
    save_encoder(model, out)
    show(f"Calibrated on the validation classes of {', '.join(names)}, and saved {out}.")
