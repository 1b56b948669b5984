import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import program
from tests.web.umpire import at_a_box

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))  # noqa: PLW0108
    page.on("dialog", lambda dialog: errors.append(dialog))  # noqa: PLW0108
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def umpire(page, home):
    with at_a_box(page, home) as umpire:
        yield umpire
