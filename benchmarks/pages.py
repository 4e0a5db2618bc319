"""How soon the pages answer, against an empty Streamlit rerun in the same run.

python -m benchmarks.pages
"""

import time

from benchmarks.stopwatch import empty_rerun_ms, fresh_server, response_ms
from tests.browser.harness import chromium, new_context, wait_for_rerun
from tests.browser.refining import click, open_refine, places, slide, wait_for_umap
from tests.browser.teaching import open_teach

_COUNT_FRAMES = """() => new Promise(done => {
    const times = [];
    const tick = now => {
        times.push(now);
        const playing = document.querySelector(".timeline-play").textContent === "Pause";
        playing ? requestAnimationFrame(tick) : done(times);
    };
    document.querySelector(".timeline-play").click();
    requestAnimationFrame(tick);
})"""


def stroke_ms(page):
    box = page.get_by_role("img", name="Drawing pad").bounding_box()

    def start_stroke(turn):
        page.mouse.move(box["x"] + 40 + 20 * turn, box["y"] + 60)
        page.mouse.down()
        page.mouse.move(box["x"] + 300 - 9 * turn, box["y"] + 250, steps=8)

    return response_ms(page, lambda _: page.mouse.up(), ".map-legend", start_stroke)


def switch_ms(page, texts, shows_in=".map-legend"):
    def act(turn):
        page.get_by_text(texts[turn % len(texts)], exact=True).locator("visible=true").first.click()

    return response_ms(page, act, shows_in)


def method_ms(page):
    def choose(turn):
        page.get_by_role(
            "option", name=("Soft k-means", "Masked soft k-means")[turn % 2], exact=True
        ).click()

    picker = page.get_by_role("combobox", name="Method")
    return response_ms(page, choose, ".map-legend", lambda _: picker.click())


def slider_ms(page, label):
    box = page.get_by_test_id("stSlider").filter(has_text=label).bounding_box()

    def act(turn):
        page.mouse.click(
            box["x"] + box["width"] * (0.95, 0.8)[turn % 2 == 0], box["y"] + box["height"] * 0.68
        )

    return response_ms(page, act, ".map-legend")


def play(page, sent):
    sent.clear()
    times = page.evaluate(_COUNT_FRAMES)
    rate = 1000 * (len(times) - 1) / (times[-1] - times[0])
    print(
        f"Timeline, {len(places(page))} pictures: {rate:.0f} frames a second, {len(sent)} messages"
    )


def main():
    with chromium() as browser:
        page, sent = new_context(browser).new_page(), []
        page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
        empty = empty_rerun_ms(page)
        print(f"Empty rerun: {empty:.0f} ms, so the aim is {2 * empty + 100:.0f} ms")

        def report(name, ms):
            print(f"{name:<44}{ms:5.0f} ms  {ms / (2 * empty + 100):.2f} of the aim")

        with fresh_server() as server:
            open_teach(page, server.url)
            wait_for_umap(page)
            time.sleep(5)  # the warm-up ends
            report("Teach: a stroke", stroke_ms(page))
            open_refine(page, server.url + "/refine")
            for is_large in (False, True):
                if is_large:
                    slide(page, "Unlabeled", "End")
                    slide(page, "Distractors", "End")
                    wait_for_rerun(page)
                size = f"{len(places(page))} pictures"
                play(page, sent)
                report(f"Watch, {size}: reveal", switch_ms(page, ["Reveal the distractors"]))
                report(f"Watch, {size}: method", method_ms(page))
                click(page, "Inspect")
                report(f"Inspect, {size}: step", switch_ms(page, ["2", "3"], ".markup"))
                click(page, "Compare")
                report(
                    f"Compare, {size}: kind of junk", switch_ms(page, ["Look-alike", "Unrelated"])
                )
                click(page, "Watch")
                report(f"Watch, {size}: distractors", slider_ms(page, "Distractors"))


if __name__ == "__main__":
    main()
