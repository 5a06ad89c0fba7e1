"""Every page, through AppTest."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from mwebench.results.catalogue import Catalogue
from mwebench.results.database import transaction
from mwebench.results.entry import Board, Draft
from mwebench_dashboard import cli as launcher
from mwebench_dashboard import server
from tests.dashboard.pages import control, markup, pick, ran, sent, text, visit
from tests.helpers import SAMPLE, SAMPLE_GOLD, cupt, random_corpus, toy_benchmark, write
from tests.hosted import add_team, set_rules, submit
from tests.toy import marked

PAGES = ["ranking", "home", "system", "compare", "errors", "crosslingual", "score", "benchmarks"]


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


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("home", "With no result yet"),
        *((page, "Nothing is here yet") for page in ("ranking", "system", "compare", "errors")),
        ("crosslingual", "No run here says which languages"),
        ("score", "recognised from the contents"),
        ("benchmarks", "None of its files is here"),
    ],
)
def test_empty(empty, page, words):
    shown = text(visit(page))
    assert words in shown
    assert "mwebench " not in shown


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("ranking", "Best scored here"),
        ("system", "mwebench run linker"),
        ("compare", "more than chance"),
        ("errors", "GA/test.cupt is not on this machine, and downloads are off here. Whoever runs"),
        ("crosslingual", "Thesis: MTLB-STRUCT"),
        ("benchmarks", "Ramisch"),
    ],
)
def test_bundled(page, words):
    shown = text(visit(page))
    assert words in shown
    assert page == "system" or not re.search(r"mwebench |\s--[a-z]", shown)


@pytest.mark.parametrize("split", ["mwes", "uses"])
def test_full(full, split):
    for page, words in {
        "home": f"own {split}",
        "ranking": "by __init__ $x$.",
        "system": "<img src=x> on own",
        "compare": "They differ on",
        "errors": " mistakes: ",
        "crosslingual": "Thesis: MTLB-STRUCT",
    }.items():
        query = {"benchmark": "own", "split": split, "system": "<img src=x>"}
        app = visit(page, **({} if page == "home" else query))
        assert words in text(app)
        assert "<img" not in "".join(markup(app))


def test_first_page_has_each_benchmarks_best():
    shown = text(visit(None))
    assert "A multiword expression (MWE) is" in shown
    assert "42.2, by Thesis: MTLB-STRUCT, all (in Swaminathan 2023)." in shown
    assert re.search(r"by \S+ \(in Scholivet et al. 2026;", shown)
    assert re.search(r"semeval-2022-zero-shot eval.*\s+Best scored here", shown)


def test_saved_result_appears_without_a_restart(full, cli):
    apps = [visit("ranking", benchmark="own", split="mwes"), visit("system", benchmark="own")]
    cli("score", SAMPLE / "pred.cupt", *SAMPLE_GOLD, "--split", "mwes", "--save", "latecomer")
    assert "latecomer" in text(ran(apps[0]))
    assert "latecomer" in control(ran(apps[1]), "System").options


def test_a_metric_without_intervals_has_no_rank_ranges():
    app = visit("ranking")
    assert "|Range|" in text(app)
    assert "Range" not in text(pick(app, "Metric", "VID"))


def test_a_ranking_of_several_languages_has_a_column_for_each():
    assert "|EN|FA|HI|HR|" in text(visit("ranking", benchmark="parseme-1.1"))


def test_reported_figures_that_are_left_out_are_named():
    shown = text(visit("ranking", lang=["GA", "DE"]))
    assert "a skipped language counting as 0" in shown
    assert re.search(r"Highest published figure listed: .*MTLB-STRUCT \(in .* 2020\)", shown)
    assert re.search("Reported, but not on .*Thesis: MTLB-STRUCT, all", shown)


def test_each_language_has_its_own_settings():
    shown = text(visit("system", benchmark="parseme-1.1", system="linker"))
    assert "parseme-1.1 HI train|856|HI|" in shown
    assert re.search(r"EN\|0\|.*\|10\|32\|", shown)
    assert re.search(r"HI\|0\|.*\|23\|8\|", shown)
    features = visit("system", benchmark="semeval-2022-zero-shot", split="dev", system="features")
    assert "Prevdiff" in text(features)


def test_cross_lingual_opens_on_the_recommended_system_and_names_the_training():
    app = visit("crosslingual")
    assert control(app, "System").value.startswith("linker")
    assert "heldout: a model for each language" in text(app)
    (pooled,) = (one for one in control(app, "System").options if "parseme-1.1:EN" in one)
    assert "pooled: linker (large, pooled)" in text(pick(app, "System", pooled))


def test_cross_lingual_is_not_misled_by_what_users_save(cli, home):
    def save(board, like, name, **system):
        catalogue = Catalogue()
        entry = catalogue.entry(catalogue.only(like, *board))
        catalogue.store.save([Draft(replace(entry, name=name, system=system), {})])

    before = text(visit("crosslingual"))
    save(Board("semeval-2022-zero-shot", "dev"), "sbert", "by hand", system="bert")
    save(
        Board("parseme-1.1", "test"),
        "lexicon",
        "trial",
        system="linker",
        encoder="xlm-roberta-base",
        regime="heldout",
        configuration={"epochs": 1},
    )
    app = visit("crosslingual")
    assert text(app) == before
    assert "heldout: trial" in text(
        pick(app, "System", "linker, xlm-roberta-base on parseme-1.1 test (2)")
    )


def test_one_gold_saved_with_and_without_a_language(cli):
    gold = write("gold.cupt", marked(12))
    cli("score", write("a.cupt", marked(6)), "--gold", gold, "--save", "blank")
    cli("score", write("b.cupt", marked(4)), "--gold", gold, "--lang", "en", "--save", "english")
    assert re.search(r"1\|blank\|66.7\|.*\n2\|english\|50.0\|", text(visit(None, benchmark="own")))
    shown = text(visit("compare", a="blank", b="english"))
    assert "blank is 16.7 points ahead of english" in shown
    assert "They differ on 2 sentences" in shown
    assert "6 missed" in text(visit("errors", system="blank", language="EN"))


def test_errors_name_their_seed_and_count_all_items(cli):
    sentence = ["give", "up"]
    gold = write("gold.cupt", cupt([(sentence, [([1, 2], "VID")])] * 5))
    for seed, found in ((3, 4), (7, 2)):
        path = write(
            "p.cupt", cupt((sentence, [([1, 2], "VID")] * (at < found)) for at in range(5))
        )
        cli("score", path, "--gold", gold, "--save", "mine", "--system-seed", seed)
    app = visit("errors", system="mine", kind="missed")
    assert "This is seed 3 of 3 and 7" in text(app)
    assert "give up|1|5|" in text(app)
    assert "give up|3|5|" in text(pick(app, "Seed", "7"))


def test_a_long_table_says_how_long_it_is_and_can_be_searched(cli):
    gold = write("gold.cupt", marked(60, size=60))
    cli("score", write("p.cupt", marked(0, size=60)), "--gold", gold, "--save", "mine")
    app = visit("errors", system="mine")
    assert "Rows 1 to 50 of 60" in text(app)
    assert "w9a w9b|" not in text(app)
    assert "w9a w9b|" in text(pick(app, "Find in this table", "W9A"))


def test_a_category_that_one_entry_has_can_be_chosen(cli):
    for at in range(7):
        gold = cupt(random_corpus(0)).replace("VID", "RARE" if at == 3 else "VID")
        path = write("gold.cupt", gold)
        cli("score", path, "--gold", path, "--split", "mwes", "--save", at)
    app = visit("ranking", benchmark="own", split="mwes")
    assert any("RARE" in option for option in control(app, "Metric").options)


def test_watching_the_store_keeps_a_savers_lock(full, home):
    path = home / "results.sqlite"
    rival = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    with transaction(path, writing=True):
        server.revision()
        tried = subprocess.run(
            [sys.executable, "-c", rival, path], capture_output=True, check=False
        )
    assert b"database is locked" in tried.stderr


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
    tokens = [add_team(task, name) for name in ("leader", "rival")]
    for seed, token in enumerate(tokens):
        submit(task, token, corpus("AA", "test", seed))

    def everything():
        query = {"benchmark": "toy", "split": "evaluation"}
        seen = [sent(visit(page, **query)) for page in ("ranking", "submit", "rules")]
        assert "Best scored" not in text(visit("ranking", metric="SECRET"))
        for page in [*PAGES[1:], "try_it"]:
            with pytest.raises(ValueError, match=page):
                visit(page)
        rival = visit("submit")
        rival.text_input[0].set_value(tokens[1])
        seen.append(sent(ran(rival)))
        assert "Signed in as rival" in seen[-1]
        assert not any(
            word in "".join(seen) for word in ("SECRET", "\\346\\211\\223", "打", "organiser|")
        )
        return "".join(seen)

    hidden = everything()
    assert "leader" not in hidden
    assert "Scores are hidden until" in hidden
    assert not re.search(r"\|\d+\.\d\|", hidden)
    set_rules(task, -2)
    assert re.search(r"Best scored here: 100.0 .*, by leader", everything())
