"""UMAP in a process of its own, one fit at a time.

Its first fit compiles for up to a minute, which would stall every page in the server's process,
and two fits at once can abort a process.
"""

import contextlib
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


class UmapWorker:
    def __init__(self) -> None:
        self.is_warm = False
        self._queue = ThreadPoolExecutor(max_workers=1, thread_name_prefix="umap")
        self._process: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> Future[Points]:
        points = np.random.default_rng(0).normal(size=(30, 2))
        return self.submit(np.linalg.norm(points[:, None] - points, axis=-1), points)

    def submit(self, distances: Points, start: Points) -> Future[Points]:
        """Lay out n points, from their (n, n) distances and (n, 2) starting places."""
        return self._queue.submit(self._ask, distances, start)

    def close(self) -> None:
        """Drop what is waiting, so that the program can end at once."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()

    def _ask(self, distances: Points, start: Points) -> Points:
        if self._process is None or self._process.poll() is not None:
            command = [sys.executable, "-P", "-W", "ignore", __file__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        pickle.dump((distances, start), self._process.stdin)
        self._process.stdin.flush()
        places: Points = pickle.load(self._process.stdout)
        self.is_warm = True
        return places


def _serve() -> None:
    from umap import UMAP

    while True:
        distances, start = pickle.load(sys.stdin.buffer)
        # A large min_dist leaves room between points, since each is drawn as a picture.
        umap = UMAP(
            n_neighbors=min(15, len(start) - 1),
            metric="precomputed",
            min_dist=0.9,
            n_epochs=300,
            init=start,
            random_state=0,
        )
        pickle.dump(umap.fit_transform(distances).astype(float), sys.stdout.buffer)
        sys.stdout.buffer.flush()


UMAP_WORKER = UmapWorker()

if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt):  # the app has ended
        _serve()
