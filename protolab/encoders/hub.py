"""The named encoders, and fetching the photo encoders' weights from the Hugging Face Hub.

Only the backbones listed here are ever fetched, and only as safetensors, which hold no code.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any

from protolab.errors import InputError, check_choice

Progress = Callable[[int, int], None]  # told how many bytes are done, and of how many

LICENCE = "Apache-2.0"  # of every backbone here, as its card on the hub states
WEIGHTS = "model.safetensors"
PATIENCE = 15  # seconds for the hub to answer at all


@dataclass(frozen=True)
class Backbone:
    name: str  # timm's
    size: int  # bytes

    @property
    def repository(self) -> str:
        return f"timm/{self.name}"


DINOV2 = Backbone("vit_small_patch14_reg4_dinov2.lvd142m", 88_245_200)
MOBILENET = Backbone("mobilenetv2_100.ra_in1k", 14_184_144)


@dataclass(frozen=True)
class Listing:
    title: str
    description: str
    backbones: tuple[Backbone, ...] = ()


CATALOG = {
    "drawings": Listing("Drawings", "For doodles, handwriting and symbols."),
    "photos": Listing(
        "Photos", "The best for most photos: objects, poses and textures.", (DINOV2, MOBILENET)
    ),
    "photos-small": Listing(
        "Photos, quick", "A small download and quick answers, but less accurate.", (MOBILENET,)
    ),
    "dinov2": Listing(
        "DINOv2-S", "Good at kinds of object, and weak at pose and layout.", (DINOV2,)
    ),
    "pixels": Listing("Pixels", "No network: drawings are compared dot by dot."),
    "untrained": Listing("Untrained", "A network that has learned nothing yet."),
}
PHOTO_ENCODERS = tuple(name for name, listing in CATALOG.items() if listing.backbones)


def download_size(name: str) -> int:
    """The bytes that this encoder still has to fetch: 0 once it is ready."""
    return sum(backbone.size for backbone in _missing(name))


def is_downloaded(name: str) -> bool:
    return not _missing(name)


def download(name: str, progress: Progress | None = None) -> None:
    """Fetch what this encoder lacks. `progress` is called on this thread; by default stderr's."""
    if not (missing := _missing(name)):
        return
    if progress:
        _fetch_all(missing, progress)
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    size = megabytes(download_size(name))
    print(f"Downloading the weights of the {name} encoder ({size}), once.", file=sys.stderr)
    with Bars(console=Console(stderr=True), redirect_stdout=False) as bars:
        bar = bars.add_task(size)
        _fetch_all(missing, lambda done, total: bars.update(bar, completed=done, total=total))


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def cached_weights(backbone: Backbone) -> str | None:
    """The file in the hub's cache, found without a network."""
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(backbone.repository, WEIGHTS)
    return path if isinstance(path, str) else None


def _missing(name: str) -> list[Backbone]:
    check_choice("encoder", name, CATALOG)
    return [backbone for backbone in CATALOG[name].backbones if not cached_weights(backbone)]


def _fetch_all(backbones: Sequence[Backbone], progress: Progress) -> None:
    done, total = dict.fromkeys(backbones, 0), sum(backbone.size for backbone in backbones)
    # The hub's client reports from threads of its own, where a page can't draw.
    with ThreadPool(1) as pool:
        jobs = pool.starmap_async(_fetch, [(backbone, done) for backbone in backbones], len(done))
        while not jobs.ready():
            progress(sum(done.values()), total)
            jobs.wait(0.2)
    try:
        jobs.get()
    except Exception as error:  # the client's errors share no narrower base
        commands = " and ".join(f"`hf download {part.repository} {WEIGHTS}`" for part in backbones)
        raise InputError(
            f"Can't download this encoder's weights ({megabytes(total)}) from the Hugging Face "
            f"Hub: {str(error).strip().partition(chr(10))[0].rstrip('.')}. Connect to the "
            f"internet and try again, or run {commands} elsewhere and copy the hub's cache here."
        ) from error
    progress(total, total)


def _fetch(backbone: Backbone, done: dict[Backbone, int]) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    class Counter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            done[backbone] = min(backbone.size, max(done[backbone], int(self.n)))

    # With no network this fails at once, where the download would go on retrying.
    get_hf_file_metadata(hf_hub_url(backbone.repository, WEIGHTS), timeout=PATIENCE)
    hf_hub_download(backbone.repository, WEIGHTS, tqdm_class=Counter)
