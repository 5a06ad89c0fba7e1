"""The ranking page on 100 and 1,000 entries of 14 languages, in a real browser."""

import shutil
import statistics
import time

from playwright.sync_api import expect

from tests.browser import chromium, serving, settle
from tests.speed.results import STORE_SIZES, store_of
from tests.speed.timing import heading, report

CHANGES = {
    "metric": [
        ("Metric", name, f": {name} F1")
        for name in ("Token-based", "Unseen", "Seen", "Variant", "VID")
    ],
    "languages": [("Languages", code, f"{code}: VID F1") for code in ("DE", "GA", "HI")],
}


def redraw(page, label, option, heading):
    """Seconds from the click on an option until the whole page is drawn."""
    page.get_by_role("combobox", name=label).click()
    choice = page.get_by_role("option", name=option, exact=True)
    choice.hover()
    start = time.perf_counter()
    choice.click(force=True)
    page.locator(".title", has_text=heading).first.wait_for(state="attached")
    page.locator("[data-test-script-state=notRunning]").wait_for(state="attached")
    seconds = time.perf_counter() - start
    page.keyboard.press("Escape")
    return seconds


def main(folder):
    if not shutil.which("chromium"):
        print("The leaderboard is skipped: it needs chromium on the PATH.")
        return
    for count in STORE_SIZES:
        heading(f"Leaderboard, {count:,} entries", "")
        with store_of(folder, count):
            browse()


def browse():
    with serving() as address, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{address}/ranking")
        page.get_by_text("by language").wait_for()
        settle(page)
        for what, changes in CHANGES.items():
            times = [redraw(page, *change) for change in changes]
            note = f"at most {max(times):.2f} s"
            report(f"A change of {what}, click to drawn", statistics.median(times), note=note)
        visitors = [browser.new_page() for _ in range(10)]
        start = time.perf_counter()
        for visitor in visitors:
            visitor.goto(f"{address}/ranking", wait_until="commit")
        for visitor in visitors:
            expect(visitor.get_by_text("by language")).to_be_visible(timeout=120_000)
        errors = sum(visitor.get_by_test_id("stException").count() for visitor in visitors)
        report(
            "Ten visitors at once, browsers included",
            time.perf_counter() - start,
            note=f"{errors} errors",
        )
