"""The whole lab, as a first-time user meets it: a fresh server, default settings, no network."""

from playwright.sync_api import expect

from protolab.data.doodles import doodle
from tests.browser.harness import wait_for_rerun
from tests.browser.refining import click, places, wait_for_umap
from tests.browser.teaching import (
    choose_files,
    draw,
    open_teach,
    png,
    press,
    probabilities,
    rename,
    settle,
    start_empty,
    tiles,
)

NAMES = ("house", "fish", "sun")


def test_draw_upload_classify_and_refine(start_server, new_page):
    page = new_page()
    open_teach(page, start_server().url)
    start_empty(page)
    for old, name in (("Class 1", "house"), ("Class 2", "fish")):
        rename(page, old, name)
        for seed in (0, 1):
            draw(page, doodle(name, seed, 0.4))
            press(page, f"Add drawing to {name}")
            expect(tiles(page, name)).to_have_count(seed + 1)
    press(page, "Add class")
    rename(page, "Class 1", "sun")
    choose_files(page, "Upload to sun", {f"{n}.png": png(doodle("sun", n)) for n in (0, 1)})
    expect(tiles(page, "sun")).to_have_count(2)

    draw(page, doodle("fish", 7, 0.4))
    settle(page)
    found = probabilities(page)
    assert max(found, key=found.get) == "fish"

    pool = {f"{name} {n}.png": png(doodle(name, n)) for name in NAMES for n in range(10, 14)}
    choose_files(page, "Upload to Unlabeled", pool)
    settle(page)
    page.get_by_role("link", name="Refine").click()
    wait_for_rerun(page)
    expect(page.get_by_role("combobox", name="Scene")).to_have_value("My pictures")
    expect(page.get_by_role("combobox", name="Method")).to_have_value("Masked soft k-means")
    wait_for_umap(page)
    expect(page.locator('[data-role=unlabeled][data-dot^="own"]')).to_have_count(len(pool))
    expect(page.locator("[data-tag]")).to_have_text(list(NAMES))

    start = places(page, "[data-prototype]")
    click(page, "Play")
    expect(page.locator(".timeline-caption")).to_contain_text("Step 3, move")
    assert all(start[c] != place for c, place in places(page, "[data-prototype]").items())
