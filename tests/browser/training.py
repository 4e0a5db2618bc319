"""Driving the Train page, for its tests and its benchmark."""

from tests.browser.harness import PATIENCE, wait_for_rerun


def button(page, name):
    return page.get_by_role("button").filter(has=page.get_by_text(name, exact=True))


def open_train(page, url):
    page.goto(url)
    wait_until_ready(page)


def wait_until_ready(page):
    button(page, "Train").click(trial=True, timeout=PATIENCE * 1000)
    page.locator("[data-accuracy]").wait_for()


def choose_data(page, title):
    page.get_by_role("combobox", name="Data").click()
    page.get_by_role("option", name=title).click()
    wait_for_rerun(page)


def accuracy(page):
    return float(page.locator("[data-accuracy]").get_attribute("data-accuracy"))


def wait_for_gain(page, start, gain):
    script = "least => document.querySelector('[data-accuracy]')?.dataset.accuracy >= least"
    page.wait_for_function(script, arg=start + gain, polling=100)
