"""`make browser-test`: the real pages in Chromium. Tests of real outputs need the corpora."""

import csv
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser import (
    PHONE,
    download,
    faults_of_layout,
    go,
    pick,
    rows,
    sees,
    serving,
    settle,
    upload,
)
from tests.core.test_data import irish, server  # noqa: F401
from tests.helpers import DATA, OUTPUTS, cupt, ga_output, write
from tests.toy import marked, save

pytestmark = pytest.mark.browser


def test_upload_rank_compare_and_read_errors(cli, real, page):
    name = "<img src=x> *a* __init__ $x$ :smile:"
    with serving("--allow-save") as address:
        requests = []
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
        sees(page, "Unseen F1, as reported")
        listed = {row["name"]: row for row in csv.DictReader(download(page, "CSV").splitlines())}
        assert f"{float(listed[name]['f1']):.4f}" == "0.1954"

        expect(page.locator(".chart").first).to_contain_text(name)

        go(page, "Compare")
        pick(page, re.compile(r"\bA$"), name)
        sees(page, re.compile(r"__init__.* on Unseen F1"))
        pick(page, re.compile(r"\bB$"), "Seen2Seen")
        sees(page, re.compile(r"Seen2Seen.* on Unseen F1"))
        pick(page, "Metric", "MWE-based")
        expect(page.get_by_text(f"{name} is 3.2 points ahead of Seen2Seen")).to_be_visible()
        go(page, "Errors")
        pick(page, "System", name)
        expect(page.get_by_text("444 mistakes")).to_be_visible()

        page.goto(f"{address}/?benchmark=semeval-2022-zero-shot")
        sees(page, "semeval-2022-zero-shot eval, EN PT: Macro F1")
        leader = dict(rows(page.get_by_role("table").first)[0])["System"]
        go(page, "System")
        sees(page, f"{leader} on semeval-2022-zero-shot")
        expect(page).to_have_url(re.compile("benchmark=semeval-2022-zero-shot"))

        words = ["<img src=x>", "*", "__init__", "$x$", "1:VID"]
        gold = write("gold.cupt", cupt([(words, [([1, 3], "VID")])]))
        cli("score", write("p.cupt", cupt([(words, [])])), "--gold", gold, "--save", "words")
        page.goto(f"{address}/errors?benchmark=own")
        expect(page.locator(".case td")).to_have_text(" ".join(words))
        assert not page.locator("img[src=x]").count()
        assert all(url.startswith((address, "data:", "blob:")) for url in requests)


def test_a_zip_of_two_languages_has_each_ones_interval(cli, real, page):
    with zipfile.ZipFile("ermi.zip", "w") as archive:
        for code in ("GA", "DE"):
            archive.write(
                OUTPUTS / "ERMI.closed" / code / "test.system.cupt", f"{code}/test.system.cupt"
            )
    with serving("--allow-save") as address:
        page.goto(f"{address}/score")
        upload(page, "ermi.zip")
        sees(page, "By language")
        german, irish_row = (
            [cell for _, cell in row] for row in rows(page.get_by_role("table").last)
        )
        assert irish_row[:3] == ["GA", "19.6", "[15.6, 23.4]"]
        assert re.fullmatch(r"\[.+, .+\]", german[2])
        page.set_viewport_size(PHONE)
        assert not faults_of_layout(page)

        cli("score", OUTPUTS / "ERMI.closed/DE/test.system.cupt", "--save", "german")
        page.goto(f"{address}/ranking")
        sees(page, "other languages")
        ranked = {
            row["System"]: row["F1"] for row in map(dict, rows(page.get_by_role("table").first))
        }
        assert ranked["lexicon"] == "40.5"
        page.goto(f"{address}/compare")
        sees(page, "points ahead of")


def test_the_chart_follows_the_metric_and_shows_no_range_without_intervals(page):
    with serving() as address:
        page.goto(f"{address}/?benchmark=parseme-1.1")
        for metric in ("Token-based", "VID", "Discontinuous"):
            settle(page)
            pick(page, "Metric", metric)
            sees(page, f"HR: {metric} F1")
            table = list(map(dict, rows(page.get_by_role("table").first)))
            drawn = page.locator(".chart").first.locator("text").all_text_contents()
            labels = [text for text in drawn if re.match(r"\d+\. ", text)]
            assert len(labels) == len(table)
            for label, row in zip(labels, table, strict=True):
                assert f"{row['Rank']}. {row['System']}".startswith(label)
            assert ("Range" in table[0]) == (metric == "Token-based")
            assert {"EN", "HI", "HR"} <= table[0].keys()
        page.get_by_role("link", name="linker", exact=True).first.click()
        sees(page, "linker on parseme-1.1 test")
        sees(page, "parseme-1.1 HR train")
        runs = page.get_by_role("table").filter(has_text="batch_size").last
        epochs = {row["Language"]: row["epochs"] for row in map(dict, rows(runs))}
        assert epochs["EN"] != epochs["HI"]
        expect(page.locator(".chart").first).to_contain_text("2,000 gold")


def test_back_and_forward_undo_and_redo_each_choice(page):
    with serving() as address:
        page.goto(address)
        steps = []

        def arrived(words):
            sees(page, words)
            expect(page).not_to_have_url(re.compile("changed="))
            steps.append((words, page.url))

        arrived("A multiword expression (MWE) is")
        go(page, "Ranking")
        expect(page).to_have_url(re.compile("metric="))
        arrived("parseme-1.2 test, GA: MWE-based F1")
        pick(page, "Metric", "Token-based")
        arrived("parseme-1.2 test, GA: Token-based F1")
        for code, words in (
            ("DE", "test, DE: Token-based F1"),
            ("GA", "test, DE GA: Token-based F1"),
        ):
            pick(page, "Languages", code)
            page.keyboard.press("Escape")
            arrived(words)
        sees(page, re.compile("Reported, but not on .*Thesis: MTLB-STRUCT, all"))
        go(page, "System")
        expect(page).to_have_url(re.compile("system="))
        arrived("on parseme-1.2 test, GA")
        pick(page, "Benchmark", "parseme-1.1")
        arrived("on parseme-1.1 test, EN")

        for move, expected in ((page.go_back, steps[-2::-1]), (page.go_forward, steps[1:])):
            for words, url in expected:
                move()
                sees(page, words)
                expect(page).to_have_url(url)
                if "GA: Token-based" in words:
                    expect(page.get_by_role("combobox", name="Metric")).to_have_value("Token-based")


def test_links_keep_their_meaning(cli, page):
    save(cli, "early", 3)
    save(cli, "mine", 6, "--lang", "en")
    with serving() as address:
        page.goto(f"{address}/compare?a=mine")
        sees(page, "mine is 26.7 points ahead of early")
        expect(page).to_have_url(re.compile("b=early"))
        save(cli, "later", 12)
        page.goto(f"{address}/compare?a=mine")
        sees(page, "mine is 26.7 points ahead of early")
        page.goto(f"{address}/errors?system=nosuch")
        expect(page.get_by_role("alert")).to_contain_text('This link asks for "nosuch"')
        expect(page.locator(".case")).to_have_count(0)
        page.goto(f"{address}/?metric=unseen")
        sees(page, "GA: Unseen F1")


def test_errors_and_cross_lingual_with_what_users_save(cli, real, page):
    bert = DATA / "system-outputs/semeval-2022/hyu-01.csv"
    cli("score", bert, "--save", "by hand", "--about", "system=bert")
    gold = write("gold.cupt", cupt([(["give", "up"], [([1, 2], "VID")])] * 5))
    for seed in (0, 1):
        found = cupt((["give", "up"], [([1, 2], "VID")] * (at > seed)) for at in range(5))
        cli(
            "score", write("p.cupt", found), "--gold", gold, "--save", "mine", "--system-seed", seed
        )
    with serving() as address:
        page.goto(f"{address}/errors?system=mine&kind=missed")
        sees(page, "This is seed 0 of 0 and 1")
        pick(page, "Seed", "1")
        sees(page, "2 mistakes")
        page.get_by_role("tab", name="Most frequent").click()
        (row,) = map(dict, rows(page.get_by_role("table").filter(has_text="Expression")))
        assert (row["Mistakes"], row["Of"]) == ("2", "5")
        go(page, "Cross-lingual")
        sees(page, "The thesis's, on test")
        pick(
            page, "System", "linker, xlm-roberta-large, parseme-1.1:EN,FA,HI,HR on parseme-1.2 test"
        )
        sees(page, "pooled: linker (large, pooled)")


def test_every_page_fits_a_phone(real, page):
    page.set_viewport_size(PHONE)
    with serving() as address:
        for path, last in {
            "": "With no result yet",
            "ranking?benchmark=parseme-1.1": "by language",
            "ranking?lang=DE,EL,EU,FR,GA,HE,HI,IT,PL,PT,RO,SV,TR,ZH": "by language",
            "ranking?benchmark=semeval-2022-zero-shot": "by language",
            "system?benchmark=parseme-1.1": "Commands",
            "compare": "They differ on",
            "errors": "Mistakes 1 to 20",
            "crosslingual": "The thesis's, on test",
            "score": "recognised from the contents",
            "benchmarks": "On this server",
        }.items():
            page.goto(f"{address}/{path}")
            sees(page, last)
            assert not faults_of_layout(page), path


def test_figures_can_be_read_after_a_change_of_theme(page):
    def lightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"one => getComputedStyle(one).{style}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 765

    with serving() as address:
        page.goto(f"{address}/ranking")
        sees(page, "as reported")
        page.get_by_test_id("stMainMenu").get_by_role("button").click()
        for theme, is_dark in (("Dark", True), ("Light", False)):
            page.get_by_role("menuitemradio", name=theme).click()
            expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme.lower())
            ground = lightness("[data-testid=stApp]", "backgroundColor")
            assert (ground < 0.5) == is_dark
            for selector, style in ((".chart text", "fill"), ("td", "color"), ("td a", "color")):
                assert abs(lightness(selector, style) - ground) > 0.6


def test_seen_data_and_replacing_an_entry(cli, page):
    save(cli, "mine", 3)
    with serving("--allow-save") as address:
        page.goto(f"{address}/score")
        page.get_by_text("Your own gold").click()
        upload(page, "gold.cupt", "Gold file")
        upload(page, write("p.cupt", marked(12)))
        sees(page, "give the training data with “Seen data”")
        upload(page, write("train.cupt", marked(4, 4)), "Seen data")
        expect(page.get_by_role("cell", name="Unseen")).to_be_visible()
        page.get_by_role("textbox", name="Name").fill("mine")
        page.get_by_role("button", name="Save").click()
        sees(page, "Tick “Replace”")
        page.get_by_text("Replace what is saved").click()
        page.get_by_role("button", name="Save").click()
        sees(page, "Replaced in mine")
    assert cli.json("results", "--mine")["rankings"][0]["entries"][0]["f1"] == 1


def test_a_corpus_is_downloaded_only_where_visitors_may_save(server, home, page):  # noqa: F811
    predictions = write("p.cupt", irish("test"))
    with serving() as address:
        page.goto(f"{address}/score")
        upload(page, predictions)
        expect(page.get_by_role("alert")).to_contain_text("downloads are off here")
        expect(page.get_by_role("alert")).not_to_contain_text("mwebench")
        assert not server.requests
    with serving("--allow-save") as address:
        page.goto(f"{address}/score")
        upload(page, predictions)
        sees(page, "parseme-1.2 test, GA: MWE-based F1 100.0")
        assert "/parseme/1.2/GA/test.cupt" in server.requests

        kept = home / "data/parseme/1.2/GA/dev.cupt"
        kept.unlink()
        go(page, "Benchmarks")
        pick(page, "Language", "GA")
        page.get_by_role("button", name="Download").click()
        expect(page.get_by_role("row", name="GA dev")).to_be_visible()
        assert kept.read_text() == irish("dev")
