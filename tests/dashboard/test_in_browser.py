"""`make browser-test`: the real pages, with the real Irish outputs."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, download, pick, serving, upload
from tests.helpers import DATA, GA_SYSTEMS, OUTPUTS, cupt, ga_output, write
from tests.hosted import set_rules

pytestmark = pytest.mark.browser


def go(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()


def test_upload_rank_compare_and_read_errors(cli, real):
    name = "<img src=x> *a* __init__ $x$ :smile:"
    with serving("--allow-save") as (address, _), chromium() as browser:
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}/score")
        upload(
            page,
            write(
                "bad.cupt", ga_output("ERMI.closed").read_bytes()[:90_000].rpartition(b"\n\n")[0]
            ),
        )
        expect(
            page.get_by_role("alert").filter(has_text="where the gold has 1,121")
        ).to_be_visible()
        page.reload()
        upload(page, ga_output("MTLB-STRUCT.open"))
        expect(page.get_by_text("parseme-1.2 test, GA: MWE-based F1 30.1")).to_be_visible()
        page.get_by_role("textbox", name="Name").fill(name)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text(f"Saved {name} for")).to_be_visible()

        cli("score", ga_output("Seen2Seen.closed"), "--save", "Seen2Seen")
        go(page, "Ranking")
        pick(page, "Metric", "Unseen")
        expect(page).to_have_url(re.compile("metric=Unseen"))
        expect(page.get_by_text("Unseen F1, as reported")).to_be_attached()
        rows = {row["name"]: row for row in csv.DictReader(download(page, "CSV").splitlines())}
        assert f"{float(rows[name]['f1']):.4f}" == "0.1954"

        go(page, "Compare")
        pick(page, re.compile(r"\bA$"), name)
        pick(page, re.compile(r"\bB$"), "Seen2Seen")
        pick(page, "Metric", "MWE-based")
        expect(page.get_by_text(f"{name} is 3.2 points ahead of Seen2Seen")).to_be_visible()
        go(page, "Errors")
        pick(page, "System", name)
        expect(page.get_by_text("444 mistakes")).to_be_visible()

        page.goto(f"{address}/?benchmark=semeval-2022-zero-shot")
        expect(page.get_by_text("span-tuned (large) leads with")).to_be_visible()
        go(page, "System")
        expect(page.get_by_text("span-tuned (large) on semeval-2022-zero-shot")).to_be_visible()
        expect(page).to_have_url(re.compile("benchmark=semeval-2022-zero-shot"))

        words = ["<img src=x>", "*", "__init__", "$x$", "1:VID"]
        gold = write("gold.cupt", cupt([(words, [([1, 3], "VID")])]))
        cli("score", write("p.cupt", cupt([(words, [])])), "--gold", gold, "--save", "words")
        page.goto(f"{address}/errors?benchmark=own")
        expect(page.locator(".case td")).to_have_text(" ".join(words))
        assert not page.locator("img[src=x]").count()
        assert all(url.startswith((address, "data:", "blob:")) for url in requests)


def test_replay_of_the_irish_shared_task(cli, real):
    cli("host", "init")
    task = set_rules(write("task.toml", Path("task.toml").read_text().replace('"EN"', '"GA"')))
    shutil.copytree(DATA / "parseme/1.2/GA", "data/GA")
    cli("host", "check", task)
    assert (
        Path("blind/GA/test.blind.cupt").read_bytes()
        == Path("data/GA/test.blind.cupt").read_bytes()
    )
    with serving("--task", task) as (address, _), chromium() as browser:
        for system in GA_SYSTEMS:
            team, track = system.split(".")
            page = browser.new_page()
            page.goto(f"{address}/submit")
            token = page.get_by_role("textbox", name="Your team's token")
            token.fill(cli("host", "add-team", task, team).stdout.strip())
            token.press("Enter")
            pick(page, "Track", track)
            upload(page, ga_output(system))
            page.get_by_role("button", name="Submit").click()
            expect(page.get_by_text("Accepted as submission 1.")).to_be_visible()
            expect(page.get_by_text("4 left today")).to_be_visible()
            page.close()
        page = browser.new_page()
        for path in ("", "score", "errors"):
            page.goto(f"{address}/{path}")
            expect(page.get_by_text("No scores are public yet")).to_be_visible()
        set_rules(task, -2)
        page.goto(address)
        expect(page.get_by_text("Seen2Unseen leads with 30.6")).to_be_visible()
        for content in (download(page, "CSV"), download(page, "LaTeX")):
            assert "Seen2Unseen" in content
            assert not any(word in content for word in ("LVC", "VID", "daoine"))
        page.goto(Path(cli("host", "publish", task).stdout.strip()).resolve().as_uri())
        expect(page.get_by_role("table")).to_have_count(6)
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
