"""Slow first-time work, done while the server is already answering."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from protolab.projection.umap_worker import UMAP_WORKER


@contextmanager
def warming_up() -> Iterator[None]:
    with closing(UMAP_WORKER):
        UMAP_WORKER.warm_up()
        yield
