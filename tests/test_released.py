"""What a released version stored still opens, whole. `tests/released` holds what each wrote.

All of it comes from toy text. In 0.2.0, `commands.tsv` names the command that printed each JSON
file, and `published/` holds what `host publish` wrote for a hosted task.
"""

import csv
import io
import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import mwebench
from mwebench import InputError
from mwebench.base.sources import Source, members
from tests.helpers import ROOT, write
from tests.hosted import edit, published, submit, zipped
from tests.toy import entries

RELEASED = ROOT / "tests" / "released"
VERSIONS = ["0.1.0", "0.2.0", "0.3.0"]
PRINTED = dict(
    line.split("\t") for line in (RELEASED / "0.2.0/commands.tsv").read_text().splitlines()
)
# NumPy does not promise the same random draws in every release.
RESAMPLED = {"interval", "low", "high", "p", "p_adjusted"}
# Wording may change, and a signature names the version.
FREE = {"signature", "notes", "format_version"}
# How to score an entry of 0.2.0 as it was scored, and the predictions of its next seed.
GOLDS = {
    "tagger": ["--gold", "own/gold.cupt", "--train", "own/seen.cupt"],
    "classifier": ["--gold", "own/gold.csv"],
    "bilingual": ["--benchmark", "declared/toy.toml", "--split", "test"],
}
NEXT_SEEDS = {
    "tagger": ["own/seed-2.cupt", "--lang", "EN", "--system-seed", 2],
    "classifier": ["own/seed-1.csv", "--system-seed", 1],
    "bilingual": ["declared/seed-1", "--system-seed", 1],
}


@pytest.fixture
def release(home):
    """Copies a release's files to the working folder, and its store to the home."""

    def unpack(version, store=True):
        skipped = shutil.ignore_patterns("models")
        shutil.copytree(RELEASED / version, ".", ignore=skipped, dirs_exist_ok=True)
        if store:
            home.mkdir()
            shutil.move("results.sqlite", home)

    return unpack


def assert_same(found, old, where="", tolerance=1e-9):
    """`found` has all that `old` has, with the same figures. It may have new keys."""
    if isinstance(old, dict):
        for key in old.keys() - FREE:
            assert key in found, f"{where}/{key}"
            near = 0.015 if key in RESAMPLED else tolerance
            assert_same(found[key], old[key], f"{where}/{key}", near)
    elif isinstance(old, list):
        assert len(found) == len(old), where
        for at, pair in enumerate(zip(found, old, strict=True)):
            assert_same(*pair, f"{where}/{at}", tolerance)
    else:
        assert found == (pytest.approx(old, abs=tolerance) if type(old) is float else old), where


def comparable(printed):
    """An own gold's split is named after a hash, which is no figure and decides no order."""
    if isinstance(printed, dict) and printed.get("benchmark") == "own":
        printed = printed | {"split": None}
    if "rankings" in printed:
        return {
            ", ".join(sorted(entry["name"] for entry in ranking["entries"])): comparable(ranking)
            for ranking in printed["rankings"]
        }
    return printed


def assert_prints(cli, command, file):
    found, old = comparable(cli.json(*command.split())), comparable(read_json(file))
    for key, ranking in old.items() if command.startswith("results") else ():
        # These releases ranked on every language by default, and gave ranges with no intervals.
        if len(ranking["languages"]) > 1 and "--lang" not in command:
            chosen = ["--lang", ",".join(ranking["languages"])]
            found[key] = comparable(cli.json(*command.split(), *chosen))[key]
        for entry in (entry for entry in ranking["entries"] if "interval" not in entry):
            del entry["rank_range"]
    assert_same(found, old)


def read_json(file):
    return json.loads(Path(file).read_text())


def old_entries(file="results.json"):
    rankings = read_json(file)["rankings"]
    return {entry["name"]: entry for ranking in rankings for entry in ranking["entries"]}


def figures(entry):
    return {key: value for key, value in entry.items() if not key.startswith(("rank", "covered"))}


def rows_of(text):
    def cell(value):
        return float(value) if re.fullmatch(r"\d+\.\d+(e-\d+)?", value) else value

    return [{key: cell(row[key]) for key in row} for row in csv.DictReader(io.StringIO(text))]


def test_every_release_is_tested():
    assert sorted(path.name for path in RELEASED.iterdir()) == VERSIONS


@pytest.mark.parametrize("version", VERSIONS)
def test_store(cli, release, version):
    release(version)
    names = list(old_entries())
    assert_prints(cli, "results --mine", "results.json")
    assert f"{len(names)} ok" in cli("results", "verify", *names).stdout
    cli("results", "rescore", *names)
    assert_prints(cli, "results --mine", "results.json")


def test_store_of_0_1_0_has_its_predictions_and_gold(cli, release):
    release("0.1.0")
    # Both entries were perfect: on the three MWEs of one gold, and the twelve uses of the other.
    totals = [cli.json("errors", name)["totals"] for name in sorted(old_entries())]
    assert [(one["correct"], sum(one.values())) for one in totals] == [(3, 3), (12, 12)]


@pytest.mark.parametrize("file", PRINTED)
def test_commands_print_the_same(cli, release, file):
    release("0.2.0")
    if not PRINTED[file].startswith("score"):
        shutil.rmtree("own")
        shutil.rmtree("declared")
    assert_prints(cli, PRINTED[file], file)


@pytest.mark.parametrize("stored", [True, False], ids=["stored", "imported"])
@pytest.mark.parametrize("name", NEXT_SEEDS)
def test_a_seed_joins_an_old_entry(cli, release, name, stored):
    release("0.2.0", stored)
    if not stored:
        cli("results", "import", "entries")
    before = entries(cli)
    cli("score", *NEXT_SEEDS[name], *GOLDS[name], "--save", name)
    assert sum(len(one["entries"]) for one in cli.json("results", "--mine")["rankings"]) == len(
        before
    )
    expected = old_entries("printed/results-with-more-seeds.json")[name]
    chosen = ["--lang", "EN,FR"] if name == "bilingual" else []
    assert_same(entries(cli, *chosen)[name], figures(expected))


def test_a_seed_joins_an_entry_of_0_1_0(cli, release):
    """The entry is perfect, and the new seed gets every label wrong."""
    release("0.1.0")
    (name,) = (name for name in old_entries() if name.startswith("span"))
    uses = rows_of(Path("uses.csv").read_text())
    write("wrong.csv", "ID,Label\n" + "".join(f"{u['ID']},{1 - int(u['Label'])}\n" for u in uses))
    cli("score", "wrong.csv", "--gold", "uses.csv", "--save", name, "--system-seed", 1)
    assert entries(cli)[name]["f1"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("name", "prediction"),
    [("tagger", ["own/seed-0.cupt", "--lang", "EN"]), ("classifier", ["own/seed-0.csv"])],
)
def test_a_new_entry_is_ranked_and_compared_with_old_ones(cli, release, name, prediction):
    release("0.2.0")
    cli("score", *prediction, *GOLDS[name], "--save", "new")
    found = comparable(cli.json("results", "--mine"))
    ranking = found[", ".join(sorted([name, f"rival-{name}", "new"]))]
    assert {entry["gold"] for entry in ranking["entries"]} == {1}
    (pair,) = cli.json("compare", "new", f"rival-{name}")["pairs"]
    expected = entries(cli)["new"]["f1"] - old_entries()[f"rival-{name}"]["f1"]
    assert pair["difference"] == pytest.approx(expected)


@pytest.mark.parametrize(("name", "suffix"), [("tagger", "cupt"), ("classifier", "csv")])
def test_stored_predictions_come_back_as_files(cli, release, name, suffix):
    release("0.2.0")
    cli("results", "export", name, f"back.{suffix}")
    (found,) = cli.json("score", f"back.{suffix}", *GOLDS[name])["results"]
    (old,) = read_json(f"printed/score-{suffix}.json")["results"]
    assert_same(found["scores"], old["scores"])


@pytest.mark.parametrize("version", VERSIONS)
def test_entry_folders(cli, release, version):
    release(version, store=False)
    cli("results", "import", "entries")
    found, old = entries(cli), old_entries()
    assert found.keys() == {read_json(path)["name"] for path in Path("entries").rglob("entry.json")}
    for name, entry in found.items():
        assert_same(entry, figures(old[name]) | {"verified": False})


@pytest.mark.parametrize("name", ["tagger", "classifier"])
def test_entry_folders_verify_against_their_gold(cli, release, name):
    release("0.2.0", store=False)
    (folder,) = Path("entries").glob(f"*/*/{name}")
    assert "1 ok" in cli("results", "verify", folder, *GOLDS[name]).stdout


@pytest.mark.parametrize("version", VERSIONS)
def test_entry_folders_agree_with_their_store(cli, release, version):
    release(version)
    cli("results", "import", "entries")
    assert_prints(cli, "results --mine", "results.json")
    count = len(list(Path("entries").rglob("entry.json")))
    assert f"{count} ok" in cli("results", "verify", "entries").stdout


@pytest.mark.parametrize("version", VERSIONS)
def test_an_old_store_exports_and_imports(cli, release, monkeypatch, version):
    release(version)
    for name in old_entries():
        cli("results", "export", name, "again")
    monkeypatch.setenv("MWEBENCH_DB", "another.sqlite")
    cli("results", "import", "again")
    # The golds stay behind in the first store, so the entries can no longer be verified.
    edited = Path("results.json").read_text().replace('"verified": true', '"verified": false')
    write("results.json", edited)
    assert_prints(cli, "results --mine", "results.json")


@pytest.fixture(params=["identification", "idiomaticity"])
def task(release, request):
    release("0.2.0", store=False)
    return Path("hosted", request.param, "task.toml")


def test_hosted_teams(cli, task):
    listed = cli("host", "teams", task).stdout
    for row in (r"ants\s+3\s+valid", r"bees\s+1\s+revoked", r"crows\s+1\s+valid"):
        assert re.search(row, listed)


def test_hosted_tokens_still_work(task):
    tokens = json.loads(task.with_name("tokens.json").read_text())
    edit(task, "closes = 2026", "closes = 2999")
    gold = task.parent / "data"
    upload = zipped({str(p.relative_to(gold)): p.read_bytes() for p in gold.rglob("test.*")})
    assert [submit(task, tokens[team], upload) for team in ("ants", "crows")] == [4, 2]
    with pytest.raises(InputError, match="revoked"):
        submit(task, tokens["bees"], upload)


def test_hosted_uploads_follow_a_removed_example(cli, task):
    """The expected scores are those of the kept upload with the same example cut out."""
    is_table = task.parent.name == "idiomaticity"
    gold = task.parent / "data" / ("test.csv" if is_table else "EN/test.cupt")

    def without_second(text):
        first, _, *rest = text.split(separator := "\n" if is_table else "\n\n")
        return separator.join([first, *rest])

    write(gold, without_second(gold.read_text()))
    with closing(sqlite3.connect(task.with_suffix(".sqlite"))) as store:
        (packed,) = store.execute("SELECT content FROM submissions WHERE team = 'crows'").fetchone()
    (source,) = members(Source.from_bytes("run", zlib.decompress(packed)))[0]
    expected = mwebench.score(write("cut", without_second(source.text())), gold).f1
    cli("host", "rescore", task)
    found = published(cli, task, f"evaluation-open-{'macro' if is_table else 'mwe'}")
    assert found["crows"] == pytest.approx(expected if is_table else expected / 2)


def test_hosted_store_restores_and_is_left_unchanged(cli, task):
    backup = task.with_suffix(".sqlite").rename("backup.sqlite")
    before = backup.read_bytes()
    cli("host", "restore", task, backup)
    assert backup.read_bytes() == before
    assert re.search(r"bees\s+1\s+revoked", cli("host", "teams", task).stdout)


@pytest.mark.parametrize("rescored", [False, True], ids=["as stored", "rescored"])
def test_hosted_results(cli, task, rescored):
    if rescored:
        cli("host", "rescore", task)
    cli("host", "publish", task, "--out", "site")
    tables = sorted(task.parent.glob("published/*.csv"))
    assert tables
    for old in tables:
        found = rows_of(Path("site", old.name).read_text())
        assert_same(found, rows_of(old.read_text()), old.name)


def test_hosted_uploads_can_be_released(cli, task):
    cli("host", "release", task)
    metric = {"identification": "mwe", "idiomaticity": "macro"}[task.parent.name]
    expected = {
        row["name"]: row["f1"]
        for path in task.parent.glob(f"published/*-{metric}.csv")
        for row in rows_of(path.read_text())
    }
    assert {name: entry["f1"] for name, entry in entries(cli).items()} == pytest.approx(expected)


@pytest.mark.parametrize("rescored", [False, True], ids=["as stored", "rescored"])
def test_a_corrected_task_of_0_3_0_with_a_baseline(cli, release, rescored):
    release("0.3.0", store=False)
    if rescored:
        assert "Nothing moved" in cli("host", "rescore", "hosted/task.toml").stdout
    cli("host", "publish", "hosted/task.toml")
    tables = sorted(Path("hosted/published").iterdir())
    assert tables
    for old in tables:
        assert_same(rows_of(Path("site", old.name).read_text()), rows_of(old.read_text()), old.name)


@pytest.mark.parametrize(
    "model",
    sorted(RELEASED.glob("*/models/*")),
    ids=lambda path: f"{path.parents[1].name}-{path.name}",
)
def test_models_predict_the_same(cli, release, model):
    # The span model of 0.2.0 names its frozen encoder, `tiny`, relative to the working folder.
    release(model.parents[1].name, store=False)
    (old,) = Path().glob(f"{model.name}.c*")
    if old.suffix == ".cupt":
        assert cli("predict", model, "text.cupt").stdout == old.read_text()
        return
    lines = Path("uses.csv").read_text().splitlines()
    unlabelled = write("input.csv", "".join(line.rpartition(",")[0] + "\n" for line in lines))
    found = rows_of(cli("predict", model, unlabelled).stdout)
    assert_same(found, rows_of(old.read_text()), tolerance=0.01)
