"""The store, rankings, export, import, verify and rescore."""

import csv
import io
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import mwebench
from mwebench.results import schema
from mwebench.results.database import transaction
from mwebench.results.store import Store
from tests.helpers import (
    AWKWARD_NAMES,
    DATA,
    GA_SYSTEMS,
    MWEBENCH,
    OUTPUTS,
    SAMPLE,
    SAMPLE_GOLD,
    cupt,
    ga_output,
    random_corpus,
    toy_benchmark,
    write,
)

PREDICTION, GOLD = SAMPLE / "pred.cupt", SAMPLE / "gold.cupt"


def save(cli, name, *more, prediction=PREDICTION, status=0):
    return cli("score", prediction, *SAMPLE_GOLD, "--save", name, *more, status=status).stderr


def entries(cli, *options):
    return [
        e
        for ranking in cli.json("results", "--mine", *options)["rankings"]
        for e in ranking["entries"]
    ]


def test_official_systems_rank_and_survive_a_round_trip(cli, real, monkeypatch, tmp_path):
    for system in GA_SYSTEMS:
        name, track = system.split(".")
        cli("score", ga_output(system), "--save", name, "--track", track)
        cli("results", "export", name, "exported")
    before = entries(cli)
    lines = {"mwe": "MWE-based", "token": "Tok-based", "unseen": "Unseen-in-traindev: MWE-based"}
    for metric, line in lines.items():
        for track in ("open", "closed"):
            official = {
                system.split(".")[0]: re.search(
                    rf"\* {line}: .* F=(\S+)", (OUTPUTS / system / "GA/results.txt").read_text()
                )[1]
                for system in GA_SYSTEMS
                if system.endswith(track)
            }
            found = [
                (e["name"], f"{e['f1']:.4f}")
                for e in entries(cli, "--metric", metric, "--track", track)
            ]
            assert found == sorted(official.items(), key=lambda item: item[1], reverse=True)
    assert "daoine" not in "".join(path.read_text() for path in Path("exported").rglob("*.*sv"))
    monkeypatch.setenv("MWEBENCH_DB", str(tmp_path / "empty.sqlite"))
    cli("results", "import", "exported")
    assert entries(cli) == before
    assert "6 ok, 0 drifted" in cli("results", "verify", *(e["name"] for e in before)).stdout
    cli("results", "export", "ERMI", "again.zip")
    assert mwebench.score("again.zip").scores == mwebench.score(ga_output("ERMI.closed")).scores


def test_shipped_entries_have_not_drifted(cli, real):
    assert re.search(r"[1-9]\d* ok, 0 drifted", cli("results", "verify").stdout)


def test_both_semeval_settings_export_as_one_file(cli, real):
    original = DATA / "system-outputs" / "semeval-2022" / "hyu-03.csv"
    cli("score", original, "--save", "hyu")
    cli("results", "export", "hyu", "--official")
    exported = zipfile.ZipFile("submission.zip").read("task2_subtaska.csv").decode()
    assert sorted(exported.split()) == sorted(original.read_text().split())
    assert "reconstructed" in cli("results", "--mine").stdout


def test_saving_twice_changes_nothing_and_a_name_is_not_reused(cli, home):
    save(cli, "a")
    content = (home / "results.sqlite").read_bytes()
    assert "Already saved" in save(cli, "a")
    assert "--replace" in save(cli, "a", prediction=GOLD, status=1)
    assert (home / "results.sqlite").read_bytes() == content
    save(cli, "a", "--replace", prediction=GOLD)
    assert [entry["f1"] for entry in entries(cli)] == [1]


def test_seeds_form_one_entry(cli):
    save(cli, "a", "--system-seed", 1)
    assert "seed 1 and 2" in save(cli, "a", "--system-seed", 2, prediction=GOLD)
    assert "--system-seed" in save(cli, "a", status=1)
    (entry,) = entries(cli)
    assert entry["f1"] == pytest.approx((22 / 29 + 1) / 2)
    assert entry["spread"] == pytest.approx((1 - 22 / 29) / 2**0.5)


def test_own_gold_outlives_its_file_and_revisions_rank_apart(cli):
    revised = write(
        "revised.cupt", GOLD.read_text().replace("1:MVC", "1:VID").replace("1:IAV", "2:IAV")
    )
    save(cli, "old")
    cli("score", PREDICTION, "--gold", revised, "--save", "new")
    assert {entry["gold"] for entry in entries(cli)} == {1, 2}
    assert "different" in cli.refused("compare", "old", "new")
    cli("results", "rescore", "--gold", revised)
    revised.unlink()
    assert [(entry["gold"], entry["rank"]) for entry in entries(cli)] == [(1, 1), (1, 1)]
    assert [entry["name"] for entry in entries(cli, "--metric", "unseen")] == ["old"]
    assert "2 ok" in cli("results", "verify", "old", "new").stdout
    assert "other und words" in cli.refused(
        "results", "rescore", "old", "--gold", SAMPLE / "train.cupt"
    )


def test_official_file_as_own_gold_joins_its_benchmark(cli, real, monkeypatch, tmp_path):
    cli(
        "score",
        ga_output("ERMI.closed"),
        "--gold",
        DATA / "parseme/1.2/GA/test.cupt",
        "--save",
        "x",
    )
    cli("results", "export", "x", "out")
    monkeypatch.setenv("MWEBENCH_DB", str(tmp_path / "empty.sqlite"))
    cli("results", "import", "out/parseme-1.2/test")
    assert "1 ok" in cli("results", "verify", "x").stdout
    assert "unseen: F1 was none and is 0.0948" in cli("results", "rescore").stdout


def test_verify_finds_an_edited_score(cli):
    save(cli, "a")
    folder = Path(cli("results", "export", "a", "out").stdout.strip())
    write(folder / "scores.tsv", (folder / "scores.tsv").read_text().replace("0.7586", "0.9586"))
    assert "F1 was 0.9586 and is 0.7586" in cli("results", "verify", "out", status=1).stdout
    assert "--replace" in cli.refused("results", "export", "a", "out")
    write(folder / "counts.tsv", "nonsense\nmore")
    assert "counts.tsv" in cli.refused("results", "import", "out")


def test_languages_skipped_and_chosen(cli):
    def corpus(language, split, seed=0):
        return cupt(random_corpus(seed, 200, words=language + split))

    declared = toy_benchmark("task", corpus)
    for language in ("AA", "BB", "CC"):
        write(f"all/{language}/test.system.cupt", corpus(language, "test", 1))
    cli("score", "all", "--benchmark", declared, "--save", "all")
    cli("score", "task/AA/test.cupt", "--benchmark", declared, "--save", "one")
    assert {(entry["covered"], *entry["languages"]) for entry in entries(cli)} == {(1, "AA")}
    by_name = {entry["name"]: entry for entry in entries(cli, "--lang", "AA,BB,CC")}
    assert (by_name["one"]["f1"], by_name["one"]["covered"]) == (pytest.approx(1 / 3), 1)
    exact = mwebench.score("all", benchmark=str(declared), lang="AA,BB", resamples=10_000).scores[
        "mwe"
    ]
    part = next(entry for entry in entries(cli, "--lang", "AA,BB") if entry["name"] == "all")
    assert part["f1"] == pytest.approx(exact.f1)
    assert part["interval"] == pytest.approx(exact.interval, abs=0.004)
    shutil.rmtree("task")
    assert "2 ok" in cli("results", "verify", "all", "one").stdout


def test_rank_ranges(cli):
    nothing = write("none.cupt", re.sub(r"\t[^\t\n]+\n", "\t*\n", GOLD.read_text()))
    for name, prediction in {
        "gold": GOLD,
        "a": PREDICTION,
        "b": PREDICTION,
        "none": nothing,
    }.items():
        save(cli, name, prediction=prediction)
    assert [(e["rank"], e["rank_range"]) for e in entries(cli)] == [
        (1, [1, 1]),
        (2, [2, 3]),
        (2, [2, 3]),
        (4, [4, 4]),
    ]


def test_reported_figures_are_marked_and_not_tested(cli, home):
    (ranking,) = cli.json("results", "--benchmark", "semeval-2022-zero-shot", "--split", "test")[
        "rankings"
    ]
    best = ranking["entries"][0]
    assert (best["name"], best["f1"], best["origin"], best["rank"]) == (
        "clay",
        0.8895,
        "reported",
        None,
    )
    assert "reported figure" in cli.refused("compare", "clay", "yxb")
    assert not home.exists()


def test_names_stay_text(cli, tmp_path):
    for name in AWKWARD_NAMES:
        save(cli, name)
        assert (
            Path(cli("results", "export", name, "out/in").stdout.strip()).resolve().parents[2]
            == tmp_path / "out/in"
        )
    text = {
        form: cli("results", "--mine", "--format", form).stdout
        for form in ("table", "csv", "latex", "markdown")
    }
    assert all(name in text["table"] for name in AWKWARD_NAMES)
    assert {row["name"] for row in csv.DictReader(io.StringIO(text["csv"]))} == {
        "'=1+1",
        *AWKWARD_NAMES[1:],
    }
    assert r"a\_b \& 50\%" in text["latex"]
    assert "{[}red{]}x" in text["latex"]
    assert r"\[red\]x" in text["markdown"]
    assert "cannot be a name" in save(cli, "a\x1b[2J", status=1)
    cli("results", "remove", "../x")
    assert len(entries(cli)) == 3


def test_twenty_processes_save_at_once(cli):
    command = [*MWEBENCH, "score", PREDICTION, *SAMPLE_GOLD, "--save"]
    processes = [
        subprocess.Popen(
            [*command, f"s{at % 10}", "--system-seed", str(at)], stdout=subprocess.DEVNULL
        )
        for at in range(20)
    ]
    assert [process.wait() for process in processes] == [0] * 20
    store = Store()
    assert sorted(run.seed for key in store.names() for run in store.entry(*key).runs) == list(
        range(20)
    )


KILLED = """
import os, signal, sqlalchemy as sa
from mwebench.cli.main import main

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    cursor.connection.execute("PRAGMA cache_size = 1")
    if statement.startswith("INSERT INTO runs"):
        os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def test_killed_while_replacing(cli, home):
    save(cli, "a")
    before = entries(cli)
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, "score", GOLD, *SAMPLE_GOLD, "--save", "a", "--replace"],
        check=False,
    )
    assert killed.returncode == -9
    assert entries(cli) == before
    with closing(sqlite3.connect(home / "results.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_newer_and_foreign_stores_are_refused(cli, home):
    save(cli, "a")
    with closing(sqlite3.connect(home / "results.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer version" in cli.refused("results")
    assert "newer version" in save(cli, "b", status=1)
    write(home / "results.sqlite", "not a database, but long enough to be read as one")
    assert "cannot be used" in cli.refused("results")


def test_migrations_give_the_schema(home):
    with transaction(home / "new.sqlite") as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
