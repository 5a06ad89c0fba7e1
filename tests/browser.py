"""A real server on loopback, and a real Chromium."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.helpers import MWEBENCH, ROOT, write
from tests.slurm import free_port

PUBLIC_NAME = "task.example.org"
PHONE = {"width": 390, "height": 844}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=30_000)


@contextmanager
def listening(command, port):
    """Runs a server for the length of the block, which starts once it has opened its port."""
    with subprocess.Popen(command) as process:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None
                time.sleep(0.1)
            yield
        finally:
            process.kill()


@contextmanager
def serving(*options):
    """Yields the leaderboard's address."""
    port = free_port()
    with listening([*MWEBENCH, "leaderboard", "--port", str(port), *options], port):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def behind_nginx(address):
    """The manual's example on loopback, with a certificate of its own. Yields its address."""
    folder, port = Path("nginx").resolve(), free_port()
    example = re.search(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text())[1]
    for old, new in (
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("/etc/ssl", str(folder)),
        ("http://127.0.0.1:8501", address),
    ):
        assert old in example
        example = example.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    settings = write(
        folder / "nginx.conf",
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {paths}\n{example} }}",
    )
    certify = f"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={PUBLIC_NAME}"
    files = ["-keyout", folder / "task.key", "-out", folder / "task.pem"]
    subprocess.run([*certify.split(), *files], check=True, capture_output=True)
    with listening(["nginx", "-e", "stderr", "-p", folder, "-c", settings], port):
        yield f"https://{PUBLIC_NAME}:{port}"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


def settle(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def sees(page, words):
    expect(page.get_by_text(words).first).to_be_visible()
    settle(page)


def go(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settle(page)


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label)
    # A scroll closes an open list, so it must be over before the click.
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, path, label="Predictions"):
    box = page.get_by_test_id("stFileUploader").filter(has_text=label)
    with page.expect_response(lambda response: "upload_file" in response.url):
        box.locator("input[type=file]").set_input_files(path)


def download(page, label):
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=label).last.click()
    return started.value.path().read_text()


def rows(table):
    """A table's rows, each as (column, cell) pairs."""
    titles, *cells = (row.split("\t") for row in table.locator("tr").all_inner_texts())
    return [list(zip(titles, row, strict=True)) for row in cells]


def faults_of_layout(page):
    """What is cut off, overprinted or squeezed at the page's present width."""
    return page.evaluate("""() => {
        const all = (selector, root = document) => [...root.querySelectorAll(selector)];
        const box = element => element.getBoundingClientRect(), faults = [];
        const main = document.querySelector("[data-testid=stMain]");
        if (main.scrollWidth > main.clientWidth) faults.push("the page scrolls sideways");
        for (const chart of all(".chart svg")) {
            const texts = all("text", chart).map(text => [text.textContent, box(text)]);
            texts.forEach(([text, a], at) => {
                if (a.left < 0 || a.right > innerWidth) faults.push(`${text} is off screen`);
                for (const [other, b] of texts.slice(at + 1)) {
                    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
                    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
                    if (across > 0 && down > 3) faults.push(`${text} overprints ${other}`);
                }
            });
            if (box(chart).width < 300) faults.push("a chart is narrow");
        }
        for (const table of all(".mwebench table")) {
            const f1 = all("th", table).find(title => /F1$/.test(title.textContent));
            if (f1 && box(f1).right > innerWidth) faults.push(`F1 is off screen in ${table.rows[0].innerText}`);
        }
        if (all(".case td").some(cell => cell.innerText && box(cell).width < 300))
            faults.push("a sentence is narrow");
        return faults;
    }""")
