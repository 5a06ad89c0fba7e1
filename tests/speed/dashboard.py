"""The ranking page on 1,000 entries of 14 languages, in a real browser."""

import shutil
import statistics
import time

from playwright.sync_api import expect

from tests.browser import chromium, pick, serving
from tests.speed.results import fill_store
from tests.speed.timing import heading, report


def redraw(page, metric):
    start = time.perf_counter()
    pick(page, "Metric", metric)
    drawn = page.get_by_text(f"{metric} F1, as reported")
    drawn.wait_for(state="attached")
    page.locator("[data-test-script-state=notRunning]").wait_for()
    return time.perf_counter() - start


def main(folder):
    heading("Leaderboard", "")
    if not shutil.which("chromium"):
        print("Skipped: it needs chromium on the PATH.")
        return
    fill_store()
    with serving() as (address, _), chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.get_by_text("By language").wait_for()
        times = [
            redraw(page, metric)
            for metric in ("Token-based", "Unseen", "Seen", "Variant", "Continuous")
        ]
        report(
            "A change of metric, click to drawn",
            statistics.median(times),
            note=f"at most {max(times):.2f} s",
        )
        visitors = [browser.new_page() for _ in range(10)]
        start = time.perf_counter()
        for visitor in visitors:
            visitor.goto(address, wait_until="commit")
        for visitor in visitors:
            expect(visitor.get_by_text("By language")).to_be_visible(timeout=120_000)
        errors = sum(visitor.get_by_test_id("stException").count() for visitor in visitors)
        report(
            "Ten visitors at once, browsers included",
            time.perf_counter() - start,
            note=f"{errors} errors",
        )
