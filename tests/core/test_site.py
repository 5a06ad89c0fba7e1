"""The static site, and the workflow that verifies entries and publishes it."""

import csv
import html
import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from mwebench.render import overview
from mwebench.render.entries import making_tables
from mwebench.render.site import write_site
from mwebench.results.catalogue import Catalogue
from mwebench.results.ranking import rank_boards
from mwebench.results.store import Store
from tests.helpers import MWEBENCH, ROOT, cupt, random_corpus, toy_benchmark, write

WORKFLOW = ROOT / ".github" / "workflows" / "leaderboard.yml"
SECRET = "corpusword"


@pytest.fixture(scope="module")
def shipped_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MWEBENCH_HOME", str(folder / "home"))
        write_site(Catalogue(Store(folder / "none.sqlite")), folder / "out")
    return folder / "out"


def visible(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def table_rows(path):
    """Each row of each table on a page, by its columns' titles."""
    for table in re.findall("<table>(.*?)</table>", path.read_text(), re.DOTALL):
        rows = re.findall("<tr.*?</tr>", table)
        titles, *rows = (list(map(visible, re.findall("<t[dh][ >].*?</t[dh]>", at))) for at in rows)
        yield from (dict(zip(titles, row, strict=True)) for row in rows)


def test_the_site_has_the_figures_of_every_shipped_ranking(cli, shipped_site):
    index = visible((shipped_site / "index.html").read_text())
    mains = cli.json("results")["rankings"]
    assert len(mains) >= 8
    for ranking in mains + cli.json("results", "--metric", "token")["rankings"]:
        benchmark, split, metric = ranking["benchmark"], ranking["split"], ranking["metric"]
        if not ranking["entries"]:
            continue
        page = shipped_site / f"{benchmark}-{split}-{metric}.html"
        for row, one in zip(table_rows(page), ranking["entries"], strict=True):
            assert (row["System"], row["F1"]) == (one["name"], f"{100 * one['f1']:.2f}")
            assert row.get("Rank") == (one["rank"] and str(one["rank"]))
            if bounds := one.get("interval"):
                assert row["95% interval"] == f"[{100 * bounds[0]:.2f}, {100 * bounds[1]:.2f}]"
        options = ["--benchmark", benchmark, "--split", split, "--metric", metric]
        assert (
            page.with_suffix(".csv").read_text()
            == cli("results", *options, "--format", "csv").stdout
        )
    for ranking in mains:
        assert f"{100 * ranking['entries'][0]['f1']:.2f}" in index


def test_each_language_column_has_that_languages_ranking(cli, shipped_site):
    rows = {row["System"]: row for row in table_rows(shipped_site / "parseme-1.1-test-mwe.html")}
    for code in ("EN", "HR"):
        text = cli(
            "results", "--benchmark", "parseme-1.1", "--lang", code, "--format", "csv"
        ).stdout
        own = [one for one in csv.DictReader(io.StringIO(text)) if one["rank"]]
        assert own
        for one in own:
            assert rows[one["name"]][code] == f"{100 * float(one['f1']):.2f}"


def test_pages_stand_alone_and_give_no_commands_as_advice(shipped_site):
    linked = {"index.html"}
    for page in shipped_site.glob("*.html"):
        text = page.read_text().replace('xmlns="http://www.w3.org/2000/svg"', "")
        assert not re.search(r"<script|src=|url\(|@import|`", text)
        assert page.name.startswith("entry-") or "mwebench " not in visible(
            text.split("</style>")[1]
        )
        linked |= set(re.findall('<a href="([^"]*)"', text))
    assert linked == {path.name for path in shipped_site.glob("[!.]*")}


def test_the_published_best_is_named_with_its_year_and_what_it_leaves_out():
    (alone,) = rank_boards(Catalogue(), "parseme-1.2", "test", languages=["GA"])
    assert "42.20, by Thesis: MTLB-STRUCT, all (in Swaminathan 2023)" in overview.headline(alone)[1]
    (both,) = rank_boards(Catalogue(), "parseme-1.2", "test", languages=["DE", "GA"])
    assert "MTLB-STRUCT (in Ramisch et al. 2020)" in overview.headline(both)[1]
    assert "published systems with no figure" in overview.caveats(both)[0]
    assert "A skipped language counts as 0." in overview.caveats(both)
    assert overview.overview_table([alone]).rows[0][6].value == 0.422


def test_each_run_is_described_with_its_own_settings():
    catalogue = Catalogue()
    entry = catalogue.entry(catalogue.only("linker", "parseme-1.1", "test"))
    tables = {table.title: table for table in making_tables(entry)}
    epochs = tables["Runs"].columns.index("epochs")
    assert [(row[0], row[epochs]) for row in tables["Runs"].rows] == [
        (run.language, str(run.details["epochs"])) for run in entry.runs
    ]
    assert "epochs" not in [row[0] for row in tables["Settings"].rows]
    assert ["parseme-1.1 HI train", 856, "HI"] in [row[:3] for row in tables["Training data"].rows]


def corpus(seed):
    return cupt(random_corpus(seed)).replace("cé", SECRET)


def export(cli, name, seed, root, *gold):
    write("pred.cupt", corpus(seed))
    gold = gold or ["--benchmark", "trusted/toy.toml", "--lang", "AA", "--split", "test"]
    cli("score", "pred.cupt", *gold, "--save", name, "--about", "note=<img src=x>")
    folder = Path(cli("results", "export", name, root).stdout.strip())
    cli("results", "remove", name)
    return folder


@pytest.fixture
def lab(cli):
    """A repository with a benchmark of its own and one entry."""
    toy_benchmark("trusted", lambda language, split: corpus(0), ["AA"])
    return export(cli, "<b>old", 1, "trusted/submissions")


def site_text(folder):
    return "".join(path.read_text() for path in Path(folder).iterdir())


def test_a_site_from_a_folder_says_what_is_unverified_and_has_no_corpus_text(cli, lab):
    arguments = ["results", "site", "out", "--from", "trusted/submissions"]
    cli(*arguments, "--benchmark", "trusted/toy.toml")
    text = site_text("out")
    assert "&lt;b&gt;old" in text
    assert not re.search(f"nverified|{SECRET}|<img|lexicon", text)
    assert Store().names() == []
    shutil.rmtree("trusted/AA")
    assert "unverified" in cli(*arguments).stderr
    for page in ("index.html", "toy-test-mwe.html", *Path("out").glob("entry-*")):
        assert "nverified" in (Path("out") / Path(page).name).read_text()


def test_writing_again_removes_old_pages_and_keeps_the_users_files(cli, lab):
    arguments = ["results", "site", "out", "--from", "trusted/submissions"]
    write("out/index.html", "mine")
    assert "did not write" in cli.refused(*arguments)
    assert site_text("out") == "mine"
    Path("out/index.html").rename("out/about.html")
    withdrawn = export(cli, "withdrawn", 2, "trusted/submissions")
    cli(*arguments)
    assert "withdrawn" in site_text("out")
    shutil.rmtree(withdrawn)
    cli(*arguments)
    assert "withdrawn" not in site_text("out")
    assert Path("out/about.html").read_text() == "mine"
    shutil.copytree(lab, "trusted/submissions/copy")
    assert "has the name, benchmark and split" in cli.refused(*arguments)


def run_job(name):
    """Run a job's commands, but for the installation, as a runner would."""
    workflow = yaml.safe_load(WORKFLOW.read_text())
    write("bin/mwebench", f'#!/bin/sh\nexec {shlex.join(MWEBENCH)} "$@"\n').chmod(0o755)
    settings = {"BENCHMARK": "toy.toml", "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    (script,) = (
        step["run"]
        for step in workflow["jobs"][name]["steps"]
        if "run" in step and step["name"] != "Install"
    )
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    environment = os.environ | workflow["env"] | settings
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_workflow_passes_only_entries_that_it_could_check(cli, lab):
    shutil.copytree("trusted", "request")
    assert "No entry is new" in run_job("verify").stdout
    new = export(cli, "new $(one)", 2, "request/submissions")
    new = new.rename(new.with_name("a b"))
    passed = run_job("verify")
    assert (passed.returncode, "1 ok, 0 drifted, 0 not" in passed.stdout) == (0, True), passed

    write("private.cupt", corpus(5))
    unchecked = export(cli, "private", 2, "request/submissions", "--gold", "private.cupt")
    failed = run_job("verify")
    assert (failed.returncode, "1 ok, 0 drifted, 1 not" in failed.stdout) == (1, True), failed
    shutil.rmtree(unchecked)

    shutil.copy(lab / "predictions.tsv", new)
    failed = run_job("verify")
    assert (failed.returncode, "drifted: new" in failed.stdout) == (1, True), failed


def test_the_workflow_builds_the_site(lab):
    assert run_job("build").returncode == 0
    assert [row["System"] for row in table_rows(Path("site/toy-test-mwe.html"))] == ["<b>old"]
    assert "nverified" not in site_text("site")


def test_only_the_deployment_can_write():
    workflow = yaml.safe_load(WORKFLOW.read_text())
    assert set(workflow[True]) == {"pull_request", "push"}  # YAML reads `on` as true.
    assert workflow["permissions"] == {"contents": "read"}
    (writer,) = (job for job in workflow["jobs"].values() if "permissions" in job)
    assert [step["uses"].partition("@")[0] for step in writer["steps"]] == ["actions/deploy-pages"]
    assert workflow["jobs"][writer["needs"]]["if"] == "github.event_name == 'push'"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow():
    run = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.browser
def test_a_phone_shows_f1_and_whole_charts(shipped_site):
    from tests.browser import chromium

    pages = ["index.html", "parseme-1.1-test-mwe.html", "semeval-2022-zero-shot-dev-macro.html"]
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        for name in (*pages, next(shipped_site.glob("entry-linker-*")).name):
            page.goto((shipped_site / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            shapes = page.locator("svg text").or_(page.locator("th:text-is('F1')"))
            ends = shapes.evaluate_all("all => all.map(one => one.getBoundingClientRect().right)")
            assert max(ends, default=0) <= 390
