import pytest


@pytest.fixture(scope="module")
def browser():
    from tests.browser import chromium

    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened
