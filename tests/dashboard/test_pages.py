"""Every page, through AppTest."""

import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from mwebench.base.sources import Source
from mwebench.hosting.competition import Competition
from mwebench.results.database import transaction
from mwebench_dashboard import cli as launcher
from mwebench_dashboard import server
from tests.helpers import ROOT, SAMPLE, SAMPLE_GOLD, cupt, random_corpus, toy_benchmark, write
from tests.hosted import set_rules

APP = ROOT / "dashboard" / "mwebench_dashboard" / "app.py"
PAGES = ["ranking", "system", "compare", "errors", "crosslingual", "score", "benchmarks"]


def visit(page, **query):
    """The first page reads its choices from the address; AppTest must make the others'."""
    app = AppTest.from_file(str(APP), default_timeout=60)
    app.query_params.update(query)
    app.run()
    if page != "ranking":
        app.switch_page(f"views/{page}.py").run()
        for key, value in query.items():
            for box in app.selectbox:
                if box.key == key and value in box.options:
                    box.set_value(value).run()
    return ran(app)


def ran(app):
    app.run()
    assert not app.exception
    return app


def text(app):
    """All that the page sends to a browser."""
    elements = [element for element in app.main if not hasattr(element, "children")]
    return "".join(
        element.value.to_csv() if element.type == "dataframe" else str(element.proto)
        for element in elements
    )


@pytest.fixture
def empty(monkeypatch):
    folder = write("shipped/published/sources.toml", "").resolve().parents[1]
    monkeypatch.setattr("mwebench.results.catalogue.SHIPPED", folder)


@pytest.fixture
def full(cli):
    for name, file in (("<img src=x>", "pred"), ("__init__ $x$", "gold")):
        cli("score", SAMPLE / f"{file}.cupt", *SAMPLE_GOLD, "--split", "mwes", "--save", name)
        cli(
            "score",
            SAMPLE / f"{file}.csv",
            "--gold",
            SAMPLE / "gold.csv",
            "--split",
            "uses",
            "--save",
            name,
        )


@pytest.mark.parametrize("page", PAGES)
def test_empty(empty, page):
    assert any(words in text(visit(page)) for words in ("mwebench ", "recognised"))


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("ranking", "leads with"),
        ("system", "mwebench run linker"),
        ("compare", "more than chance"),
        ("errors", "mwebench data fetch parseme-1.2 --lang GA"),
        ("crosslingual", "Thesis: MTLB-STRUCT"),
        ("score", "recognised"),
        ("benchmarks", "Ramisch"),
    ],
)
def test_bundled(page, words):
    assert words in text(visit(page))


@pytest.mark.parametrize("split", ["mwes", "uses"])
@pytest.mark.parametrize("page", PAGES)
def test_full(full, page, split):
    app = visit(page, benchmark="own", split=split, system="<img src=x>")
    expected = {
        "ranking": "__init__ $x$ leads with 100.0",
        "system": "&lt;img src=x&gt; on own",
        "compare": "They differ on",
        "errors": " mistakes: ",
    }
    assert expected.get(page, "") in text(app)
    assert not any("<img" in str(one.proto) for one in [*app.get("html"), *app.markdown])


def test_address_holds_the_view():
    app = visit("ranking", benchmark="semeval-2022-zero-shot", split="test")
    assert "as reported; nothing here is scored" in text(app)
    app = visit("system", benchmark="semeval-2022-zero-shot", split="dev", system="features")
    assert "Prevdiff" in text(app)


def test_saved_result_appears_without_a_restart(full, cli):
    app = visit("ranking", benchmark="own", split="mwes")
    cli("score", SAMPLE / "pred.cupt", *SAMPLE_GOLD, "--split", "mwes", "--save", "latecomer")
    assert "latecomer" in text(ran(app))


def test_a_category_that_one_entry_has_can_be_chosen(cli):
    for at in range(7):
        gold = cupt(random_corpus(0)).replace("VID", "RARE" if at == 3 else "VID")
        path = write("gold.cupt", gold)
        cli("score", path, "--gold", path, "--split", "mwes", "--save", at)
    app = visit("ranking", benchmark="own", split="mwes")
    assert any("RARE" in option for option in app.selectbox(key="metric").options)


def test_watching_the_store_keeps_a_savers_lock(full, home):
    path = home / "results.sqlite"
    rival = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    with transaction(path, writing=True):
        server.revision()
        tried = subprocess.run(
            [sys.executable, "-c", rival, path], capture_output=True, check=False
        )
    assert b"database is locked" in tried.stderr


@pytest.mark.parametrize("allowed", ["", "1"])
def test_upload(cli, monkeypatch, allowed):
    monkeypatch.setenv(launcher.ALLOW_SAVE, allowed)
    app = visit("score")
    app.file_uploader[1].set_value(("gold.cupt", (SAMPLE / "gold.cupt").read_bytes(), "text/plain"))
    good = (SAMPLE / "pred.cupt").read_bytes()
    app.file_uploader[0].set_value(("p.cupt", good.replace(b"1:VID", b"B-VID"), "text/plain"))
    assert "is not an MWE code" in text(ran(app))
    app.file_uploader[0].set_value(("p.cupt", good, "text/plain"))
    assert "F1 75.9" in text(ran(app))
    assert bool(app.button) == bool(allowed)
    if allowed:
        app.text_input[1].set_value("mine")
        app.button[0].click()
        assert "Saved mine" in text(ran(app))
        assert "mine" in cli("results", "--mine").stdout


def test_launcher_settings():
    flags = launcher.streamlit_flags("127.0.0.1", 1, ["example.org"], 5)
    wanted = [
        "browser.gatherUsageStats=False",
        "client.showErrorDetails=none",
        "server.address=127.0.0.1",
        "server.allowedHosts=example.org",
    ]
    assert {f"--{flag}" for flag in wanted} <= set(flags)


def test_hidden_means_hidden(cli, monkeypatch):
    def corpus(language, split, seed=0):
        return cupt(random_corpus(seed, words=language + split)).replace("VID", "SECRET")

    task = set_rules(toy_benchmark("task", corpus, ["AA"]))
    monkeypatch.setenv(launcher.TASK, str(task.resolve()))
    monkeypatch.setenv(launcher.ALLOW_SAVE, "1")
    cli("score", "task/AA/test.cupt", "--benchmark", task, "--save", "organiser")
    desk = Competition(task)
    tokens = [desk.add_team(name) for name in ("leader", "rival")]
    for seed, token in enumerate(tokens):
        desk.submit(
            token,
            "evaluation",
            "open",
            Source.from_bytes("p.cupt", corpus("AA", "test", seed).encode()),
        )

    def everything():
        query = {"benchmark": "toy", "split": "evaluation", "metric": "SECRET", "system": "leader"}
        seen = [text(visit(page, **query)) for page in ("ranking", "submit", "rules")]
        for page in PAGES[1:]:
            with pytest.raises(ValueError, match=page):
                visit(page)
        rival = visit("submit")
        rival.text_input[0].set_value(tokens[1])
        seen.append(text(ran(rival)))
        assert "Signed in as rival" in seen[-1]
        assert not any(
            word in "".join(seen) for word in ("SECRET", "\\346\\211\\223", "打", "organiser,")
        )
        return "".join(seen)

    hidden = everything()
    assert "leader" not in hidden
    assert "hidden until the phase ends" in hidden
    assert "\n0,1,evaluation,open," in hidden
    assert hidden.split("\n0,1,evaluation,open,")[1].split(",")[1] == ""
    set_rules(task, -2)
    assert "leader leads with 100.0" in everything()
