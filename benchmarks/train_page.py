"""How soon training shows on a new install, and how much it slows another page.

python -m benchmarks.train_page
"""

import time

from benchmarks.pages import stroke_ms
from benchmarks.stopwatch import fresh_server
from tests.browser.harness import chromium, new_context, visit, wait_for_rerun
from tests.browser.refining import wait_for_umap
from tests.browser.teaching import open_teach
from tests.browser.training import accuracy, button, wait_for_gain, wait_until_ready

GAIN = 0.15
SECONDS = 10


def main():
    with chromium() as browser, fresh_server() as server:
        page = new_context(browser).new_page()
        open_teach(page, server.url)
        wait_for_umap(page)
        time.sleep(5)  # the warm-up ends
        idle = stroke_ms(page)

        began = time.perf_counter()
        page.goto(server.url + "/train")
        start = accuracy(page)
        print(f"The random start shows after {time.perf_counter() - began:.1f} s")
        wait_until_ready(page)
        print(f"Train can be pressed after {time.perf_counter() - began:.1f} s")

        began = time.perf_counter()
        button(page, "Train").click()
        wait_for_gain(page, start, GAIN)
        print(f"{100 * GAIN:.0f} points gained {time.perf_counter() - began:.1f} s after the press")
        time.sleep(max(0, began + SECONDS - time.perf_counter()))
        sentence = page.locator(".st-key-train_time p").inner_text()
        print(f"{time.perf_counter() - began:.0f} s after the press: {sentence}")

        began = time.perf_counter()
        button(page, "Stop").click()
        page.get_by_text("Saved the best weights").wait_for()
        print(f"Calibrated and saved {time.perf_counter() - began:.1f} s after Stop")

        page.get_by_test_id("stSlider").filter(has_text="Time").locator("input").press("End")
        wait_for_rerun(page)
        button(page, "Train").click()
        button(page, "Stop").wait_for()
        visit(page, server.url)
        busy = stroke_ms(page)
        print(f"A stroke on Teach: {idle:.0f} ms, and {busy:.0f} ms while it trains", end=" ")
        print(f"({busy / idle:.1f} times)")


if __name__ == "__main__":
    main()
