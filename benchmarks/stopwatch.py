"""Timing a page from the user's input to the frame that shows its answer."""

import statistics
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser.harness import Server, visit, wait_for_rerun

REPEATS = 10  # even, so that a control that is switched to and fro ends where it began
EMPTY_PAGE = """
import streamlit as st

print("ProtoLab is running", flush=True)  # what Server waits for


def main():
    st.text(st.toggle("Switch"))


app = st.App(main)
"""
_ARM = """selector => {
    window.elapsed = null;
    let start = null;
    const options = { capture: true, once: true };
    addEventListener("pointerup", event => (start = event.timeStamp), options);
    const observer = new MutationObserver(changes => {
        const inside = ({ target }) =>
            (target.closest ? target : target.parentElement)?.closest(selector);
        if (start === null || !changes.some(inside)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => (window.elapsed = performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def response_ms(page, act, shows_in, prepare=lambda turn: None):
    """The median time from the pointer's release in `act(turn)` until `shows_in` has changed."""
    times = []
    for turn in range(REPEATS):
        prepare(turn)
        page.evaluate(_ARM, shows_in)
        act(turn)
        times.append(page.wait_for_function("window.elapsed", polling=100).json_value())
        wait_for_rerun(page)
    return statistics.median(times)


@contextmanager
def fresh_server(**options):
    with TemporaryDirectory() as folder, Server(folder, **options) as server:
        yield server


def empty_rerun_ms(page):
    """The yardstick: a Streamlit page with one switch and one word."""
    with TemporaryDirectory() as folder:
        script = Path(folder, "empty.py")
        script.write_text(EMPTY_PAGE)
        command = (sys.executable, "-m", "streamlit", "run", str(script))
        with fresh_server(command=command) as server:
            page.wait_for_timeout(2000)
            visit(page, server.url)
            switch = page.get_by_text("Switch")
            return response_ms(page, lambda _: switch.click(), "[data-testid=stText]")
