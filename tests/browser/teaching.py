"""Using the Teach page as a person would."""

import io
import re

import numpy as np
from playwright.sync_api import expect

from protolab.data.strokes import draw_strokes
from tests.browser.harness import visit, wait_for_rerun


def open_teach(page, url="/"):
    visit(page, url)
    expect(tray(page, "Unlabeled")).to_be_visible()
    expect(page.get_by_role("img", name="Drawing pad")).to_be_visible()
    settle(page)


def settle(page):
    """Wait until every change is saved and the page has answered."""
    expect(page.locator(".shelf[aria-busy]")).to_have_count(0)
    wait_for_rerun(page)


def pad_points(page, sketch, per_stroke=16):
    """The sketch's strokes in the page's pixels, with few points, since each is a round trip."""
    box = page.get_by_role("img", name="Drawing pad").bounding_box()
    points = np.concatenate(sketch.strokes)
    scale = 0.8 * min(box["width"], box["height"]) / np.ptp(points, axis=0).max()
    middle = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    shift = middle - (points.min(axis=0) + points.max(axis=0)) / 2 * scale
    return [
        (stroke[np.linspace(0, len(stroke) - 1, per_stroke).astype(int)] * scale + shift).tolist()
        for stroke in map(np.asarray, sketch.strokes)
    ]


def draw(page, sketch, per_stroke=16):
    for first, *rest in pad_points(page, sketch, per_stroke):
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def from_menu(page, menu, item):
    """`menu` and `item` are how the two buttons' names start."""
    for name in (menu, item):
        page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).click()


def start_empty(page):
    from_menu(page, "Project:", "Start empty")


def tray(page, name):
    return page.get_by_role("region", name=name, exact=True)


def tiles(page, name):
    return tray(page, name).locator(".tile")


def rename(page, old, new):
    field = tray(page, old).get_by_label("Class name")
    field.fill(new)
    field.press("Enter")


def choose_files(page, button, files):
    """`button` is a name, or a menu and its item. `files` maps names to contents, or is a path."""
    with page.expect_file_chooser() as chooser:
        press(page, button) if isinstance(button, str) else from_menu(page, *button)
    if not isinstance(files, dict):
        chooser.value.set_files(files)
        return
    chooser.value.set_files(
        [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files.items()]
    )


def png(sketch):
    file = io.BytesIO()
    draw_strokes(sketch.strokes).save(file, "PNG")
    return file.getvalue()


def probabilities(page):
    return {
        bar.get_attribute("aria-label"): float(bar.get_attribute("aria-valuenow"))
        for bar in page.get_by_role("meter").all()
    }
