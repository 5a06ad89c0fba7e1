"""A real server on loopback, and a real Chromium."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.helpers import MWEBENCH
from tests.slurm import free_port

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
expect.set_options(timeout=30_000)


@contextmanager
def serving(*options):
    """Yields the address and the process."""
    port = free_port()
    with subprocess.Popen([*MWEBENCH, "leaderboard", "--port", str(port), *options]) as process:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, path):
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").first.set_input_files(path)


def download(page, label):
    page.locator("[data-test-script-state=notRunning]").wait_for()
    with page.expect_download() as started:
        page.get_by_role("button", name=label).last.click()
    return started.value.path().read_text()
