"""A real browser, for the tests of pages."""

import pytest

from benchmarks.harness import find_chromium

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if (path := find_chromium()) is None:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


playwright.expect.set_options(timeout=30_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def walk(page, route):
    press(page, *({"U": "ArrowUp", "D": "ArrowDown", "L": "ArrowLeft", "R": "ArrowRight"}[letter] for letter in route))


def expect_text(page, selector, words):
    playwright.expect(page.locator(selector)).to_have_text(words)
