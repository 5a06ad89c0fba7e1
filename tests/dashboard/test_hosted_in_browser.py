"""`make browser-test`: a hosted task's pages in Chromium."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import (
    PHONE,
    PUBLIC_NAME,
    behind_nginx,
    download,
    faults_of_layout,
    pick,
    sees,
    serving,
    upload,
)
from tests.helpers import DATA, GA_SYSTEMS, OUTPUTS, ga_output, write
from tests.hosted import set_rules
from tests.toy import declare, marked

pytestmark = pytest.mark.browser


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_a_team_on_a_phone_behind_the_manuals_nginx(cli, browser):
    task = set_rules(declare(), hidden="false")
    token = cli("host", "add-team", task, "ours").stdout.strip()
    options = ["--task", task, "--public-name", PUBLIC_NAME]
    with serving(*options) as inner, behind_nginx(inner) as address:
        page, sockets = browser.new_page(viewport=PHONE, ignore_https_errors=True), []
        page.on("websocket", lambda one: sockets.append(one.url))
        page.goto(f"{address}/rules")
        sees(page, "Closes")
        deadline = page.get_by_text("Closes").first.bounding_box()
        assert deadline["x"] + deadline["width"] <= PHONE["width"]
        assert not faults_of_layout(page)

        page.goto(f"{address}/submit")
        page.get_by_role("textbox", name="Your team's token").fill(token)
        page.keyboard.press("Enter")
        # Larger than nginx takes by default.
        padding = f"# {'x' * 98}\n" * 15_000
        upload(page, write("p.cupt", marked(6, text="AA").replace("\n", f"\n{padding}", 1)))
        page.get_by_role("button", name="Submit", exact=True).click()
        sees(page, "Accepted as submission 1.")
        assert not faults_of_layout(page)

        page.goto(address)
        sees(page, re.compile("Best scored here: 66.7 .*by ours"))
        assert not faults_of_layout(page)
        assert "ours" in download(page, "CSV")
        assert {url.partition("/_stcore")[0] for url in sockets} == {address.replace("http", "ws")}


def test_replay_of_the_irish_shared_task(cli, real, browser):
    cli("host", "init")
    task = set_rules(write("task.toml", Path("task.toml").read_text().replace('"EN"', '"GA"')))
    shutil.copytree(DATA / "parseme/1.2/GA", "data/GA")
    cli("host", "check", task)
    # The official file repeats its header half way.
    header, *lines = Path("data/GA/test.blind.cupt").read_bytes().splitlines(keepends=True)
    official = b"".join([header, *(line for line in lines if line != header)])
    assert Path("blind/GA/test.blind.cupt").read_bytes() == official
    with serving("--task", task) as address:
        for system in GA_SYSTEMS:
            team, track = system.split(".")
            page = browser.new_page()
            page.goto(f"{address}/submit")
            token = page.get_by_role("textbox", name="Your team's token")
            token.fill(cli("host", "add-team", task, team).stdout.strip())
            token.press("Enter")
            pick(page, "Track", track)
            upload(page, ga_output(system))
            page.get_by_role("button", name="Submit", exact=True).click()
            expect(page.get_by_text("Accepted as submission 1.")).to_be_visible()
            expect(page.get_by_text("4 left today")).to_be_visible()
            page.close()
        page = browser.new_page()
        for path in ("", "score", "errors"):
            page.goto(f"{address}/{path}")
            expect(page.get_by_text("No scores are public yet")).to_be_visible()
        set_rules(task, -2)
        page.goto(address)
        expect(page.get_by_text(re.compile("Best scored here: 30.6.*Seen2Unseen"))).to_be_visible()
        for content in (download(page, "CSV"), download(page, "LaTeX")):
            assert "Seen2Unseen" in content
            assert not any(word in content for word in ("LVC", "VID", "daoine"))
        page.goto(Path(cli("host", "publish", task).stdout.strip()).resolve().as_uri())
        expect(page.get_by_text("Best scored here")).to_have_count(2)
    for metric, line in {
        "mwe": "MWE-based",
        "token": "Tok-based",
        "unseen": "Unseen-in-traindev: MWE-based",
    }.items():
        for track in ("closed", "open"):
            results = {
                s.split(".")[0]: (OUTPUTS / s / "GA/results.txt").read_text()
                for s in GA_SYSTEMS
                if s.endswith(track)
            }
            official = [
                (team, re.search(rf"\* {line}: .* F=(\S+)", text)[1])
                for team, text in results.items()
            ]
            rows = csv.DictReader(
                Path(f"site/evaluation-{track}-{metric}.csv").read_text().splitlines()
            )
            assert [(row["name"], f"{float(row['f1']):.4f}") for row in rows] == sorted(
                official, key=lambda item: item[1], reverse=True
            )
