"""Whether a project ten times as large costs at most ten times as much, and answers as soon.

python -m benchmarks.projects [SMALL LARGE]
"""

import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pages import stroke_ms
from benchmarks.stopwatch import fresh_server
from protolab.data.doodles import doodle
from tests.browser.harness import chromium, new_context
from tests.browser.refining import wait_for_umap
from tests.browser.teaching import choose_files, open_teach, png, settle

CLASSES = ("cat", "house", "fish", "unlabeled")
AIMS = {"import, s": None, "added memory, MB": None, "answer, ms": 2}  # None: the sizes' ratio
_HAS_ALL = """count => document.querySelectorAll(".tile").length === count
    && !document.querySelector(".shelf[aria-busy]")"""


def write_zip(path, count):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(count):
            folder = CLASSES[number % len(CLASSES)]
            drawn = CLASSES[number % 3] if folder == "unlabeled" else folder
            archive.writestr(f"{folder}/{number}.png", png(doodle(drawn, number)))


def measure(browser, count):
    """On a server of its own, so that nothing is cached from the other size."""
    with TemporaryDirectory() as folder, fresh_server() as server, new_context(browser) as context:
        write_zip(path := Path(folder, "pictures.zip"), count)
        open_teach(page := context.new_page(), server.url)
        wait_for_umap(page)
        time.sleep(5)  # the warm-up ends
        memory, start = server.process.memory_info().rss, time.perf_counter()
        choose_files(page, ("Import", "A zip"), path)
        page.wait_for_function(_HAS_ALL, arg=count, polling=100, timeout=0)
        seconds = time.perf_counter() - start
        settle(page)
        wait_for_umap(page)
        answer = stroke_ms(page)
        return seconds, (server.process.memory_info().rss - memory) / 2**20, answer


def main(small=200, large=2_000):
    with chromium() as browser:
        results = measure(browser, small), measure(browser, large)
    print(f"{'Pictures':<18}{small:>8,}{large:>8,}   ratio  at most")
    for (name, aim), few, many in zip(AIMS.items(), *results, strict=True):
        print(f"{name:<18}{few:8.1f}{many:8.1f}{many / few:8.2f}{aim or large / small:9.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
