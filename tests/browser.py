"""Real Chromium for the tests of pages. A test module takes the fixtures with

from tests.browser import chromium, open_page  # noqa: F401
"""

import shutil

import pytest

# The headless shell is the same engine with no browser round it, and a quarter faster.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def chromium():
    """The browser on PATH. It lasts one module, as Playwright allows one driver at a time."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Open an address in a fresh profile, with Playwright's options such as `has_touch`.

    An uncaught error in any page opened fails the test.
    """
    contexts, errors = [], []

    def open_(address="about:blank", **options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(address)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors
