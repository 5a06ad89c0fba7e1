"""Results stay right when the gold or the task file changes, and when a backup is put back."""

import os
import random
import re
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

import mwebench
from mwebench import InputError
from mwebench.results.store import Store
from tests.helpers import cupt, random_corpus, write
from tests.hosted import (
    add_team,
    corpus,
    edit,
    hosted_task,
    published,
    set_rules,
    shown,
    submit,
    uses,
    uses_task,
    zipped,
)


def ended_task():
    """Team `a` has the gold, and team `b` the output of seed 1."""
    task = hosted_task()
    for seed, team in enumerate("ab"):
        submit(task, add_team(task, team), corpus("AA", "test", seed))
    return set_rules(task, -2)


def test_a_new_store_is_private_and_keeps_the_permissions_that_it_is_given(cli):
    usual = os.umask(0o022)
    try:
        task = ended_task()
        store = Path(task).with_suffix(".sqlite")
        assert stat.S_IMODE(store.stat().st_mode) == 0o600
        store.chmod(0o660)
        cli("host", "release", task)
        assert stat.S_IMODE(store.stat().st_mode) == 0o660
        assert stat.S_IMODE(Store().path.stat().st_mode) == 0o644
    finally:
        os.umask(usual)


def assert_withheld(cli, task):
    with pytest.raises(InputError, match="corrected"):
        shown(task)
    for command in ("check", "publish", "release"):
        assert "host rescore" in cli.refused("host", command, task)
    assert "host rescore" in cli.refused("leaderboard", "--task", task)


@pytest.mark.parametrize("split", ["test", "train"])
def test_scores_on_an_earlier_gold_are_withheld_until_rescored(cli, split):
    task = ended_task()
    cli("host", "backup", task, "copy.sqlite")
    write(f"task/AA/{split}.cupt", corpus("AA", split, 1))
    for _ in ("corrected", "restored"):
        assert_withheld(cli, task)
        assert "has changed" in cli("host", "rescore", task).stdout
        assert shown(task) == published(cli, task)
        assert shown(task)["b" if split == "test" else "a"] == 1
        assert "rescore" in cli("host", "restore", task, "copy.sqlite", "--replace").stderr


def test_new_main_metric_needs_rescoring(cli):
    task = edit(ended_task(), 'name = "toy"', 'name = "toy"\nmain_metric = "link"')
    assert_withheld(cli, task)
    cli("host", "rescore", task)
    assert shown(task) == published(cli, task, "evaluation-open-link")


@pytest.mark.parametrize("seed", range(4))
def test_rescoring_follows_removed_moved_and_respelt_sentences(cli, seed):
    """The expected score is that of the output with the same changes made to it."""
    rng = random.Random(seed)
    gold, output = (
        [([*forms, f"word{at}"], mwes) for at, (forms, mwes) in enumerate(random_corpus(one))]
        for one in (0, seed + 1)
    )
    task = hosted_task(hidden="false")
    write("task/AA/test.cupt", cupt(gold))
    submit(task, add_team(task, "a"), cupt(output))
    at_first, kept = shown(task), rng.sample(range(30), 25)

    def corrected(sentences):
        return cupt(sentences[at] for at in kept).replace(f"word{kept[0]}\t", f"ward{kept[0]}\t")

    write("task/AA/test.cupt", corrected(gold))
    cli("host", "rescore", task)
    expected = mwebench.score(write("same.cupt", corrected(output)), "task/AA/test.cupt").f1
    assert shown(task) == {"a": expected} != at_first
    write("task/AA/test.cupt", cupt(gold))
    cli("host", "rescore", task)
    assert shown(task) == at_first


@pytest.mark.parametrize("has_ids", [True, False])
def test_rescoring_follows_a_removed_row(cli, has_ids):
    def table(rows):
        return uses(rows) if has_ids else re.sub(r"(?m)^\w+,", "", uses(rows))

    rows = [(key, "EN", key % 2) for key in range(1, 9)]
    task = uses_task({"test.csv": table(rows)}, hidden="false")
    submit(task, add_team(task, "a"), uses([(1, "EN", 0), *rows[1:]]))
    assert shown(task)["a"] < 1
    write("task/test.csv", table(rows[1:]).replace("Use 5", "Usé 5"))
    cli("host", "rescore", task)
    assert shown(task) == {"a": 1}
    cli("host", "release", set_rules(task, -2))
    assert cli.json("results", "--benchmark", "idioms")["rankings"][0]["entries"][0]["f1"] == 1


@pytest.mark.parametrize("reason", ["new text", "number of words"])
def test_predictions_are_not_put_on_other_words(cli, reason):
    task, sentences = ended_task(), random_corpus(0, words="AAtest")
    if reason == "new text":
        sentences.append((["Quite", "new"], []))
    else:
        sentences[0][0].append(".")
    write("task/AA/test.cupt", cupt(sentences))
    assert reason in cli.refused("host", "rescore", task)
    assert_withheld(cli, task)


def test_narrowed_languages_and_setting_aside(cli):
    task = hosted_task(["AA", "BB"])
    token = add_team(task, "a")
    both = {"AA/x.cupt": corpus("AA", "test"), "BB/x.cupt": corpus("BB", "test", 1)}
    submit(task, token, zipped(both))
    submit(task, token, corpus("BB", "test"), partial=True)
    edit(set_rules(task, -2), "['AA', 'BB']", "['AA']")
    assert_withheld(cli, task)
    assert "a, submission 2: it has no predictions for AA" in cli.refused("host", "rescore", task)
    assert "set aside" in cli("host", "rescore", task, "--set-aside").stdout
    assert shown(task) == published(cli, task) == {"a": 1}
    cli("host", "rescore", edit(task, "['AA']", "['AA', 'BB']"))
    assert shown(task) == {"a": 0.5}


def test_narrowed_table_is_the_same_on_the_page_and_the_site(cli):
    rows = [(key, "EN" if key < 7 else "PT", key % 2) for key in range(1, 13)]
    task = uses_task({"test.csv": uses(rows)}, ["EN", "PT"])
    submit(task, add_team(task, "a"), uses([*rows[:-1], (12, "PT", 1)]))
    edit(set_rules(task, -2), "['EN', 'PT']", "['EN']")
    assert_withheld(cli, task)
    cli("host", "rescore", task)
    assert shown(task) == published(cli, task, "evaluation-open-macro") == {"a": 1}


def test_renamed_task_keeps_its_results(cli):
    before = shown(task := ended_task())
    edit(task, 'name = "toy"', 'name = "other"')
    assert shown(task) == published(cli, task) == before
    task = task.rename("task/other.toml")
    assert "toy.sqlite" in cli.refused("host", "check", edit(task, '"other"', '"toy"'))
    cli("host", "restore", task, "task/toy.sqlite")
    assert shown(task) == before


@pytest.mark.parametrize(
    ("old", "new", "stem"),
    [("open", "free", "evaluation-free-mwe"), ("evaluation", "final", "final-open-mwe")],
)
def test_renamed_track_or_phase_drops_nothing(cli, old, new, stem):
    before = shown(task := ended_task())
    edit(task, f'"{old}"', f'"{new}"')
    for command in ("check", "publish"):
        assert "host rename" in cli.refused("host", command, task)
    assert "no submission moves" in cli.refused("host", "rename", task, old, "typo")
    cli("host", "rename", task, old, new)
    assert shown(task) == published(cli, task, stem) == before


def test_restore_keeps_a_copy_and_revives_no_token(cli):
    task = hosted_task(hidden="false")
    revoked, replaced = add_team(task, "a"), add_team(task, "b")
    submit(task, revoked, corpus("AA", "test"))
    cli("host", "backup", task, "copy.sqlite")
    submit(task, revoked, corpus("AA", "test", 1))
    for team in "ab":
        cli("host", "revoke", task, team)
    valid, later = [add_team(task, "b"), add_team(task, "c")], shown(task)
    assert "--replace" in cli.refused("host", "restore", task, "copy.sqlite")
    cli("host", "restore", task, "copy.sqlite", "--replace")
    assert shown(task) == {"a": 1} != later
    for token in (revoked, replaced):
        with pytest.raises(InputError, match="token"):
            submit(task, token, corpus("AA", "test"))
    assert [submit(task, token, corpus("AA", "test")) for token in valid] == [1, 1]
    (kept,) = Path("task").glob("toy.sqlite.replaced-*")
    cli("host", "restore", task, kept, "--replace")
    assert shown(task) == later


@pytest.mark.parametrize("kind", ["empty", "text", "database", "results", "other task", "cut off"])
def test_restore_refuses_a_wrong_file(cli, home, kind):
    task, file = ended_task(), write("wrong.sqlite", "notes" if kind == "text" else "")
    live = task.with_suffix(".sqlite")
    if kind == "database":
        with closing(sqlite3.connect(file)) as database:
            database.execute("CREATE TABLE mine (x)")
    elif kind == "results":
        cli("score", "task/AA/test.cupt", "--benchmark", task, "--save", "x")
        file = home / "results.sqlite"
    elif kind == "other task":
        other = hosted_task(folder="other")
        submit(other, add_team(other, "a"), corpus("AA", "test"))
        file = other.with_suffix(".sqlite")
    elif kind == "cut off":
        write(file, live.read_bytes()[:-5000])
    before = live.read_bytes(), file.read_bytes()
    cli.refused("host", "restore", task, file, "--replace")
    cli.refused("host", "backup", task, file, "--replace")
    assert (live.read_bytes(), file.read_bytes()) == before


def test_restore_over_a_damaged_store(cli):
    before = shown(task := ended_task())
    for _ in range(2):
        cli("host", "backup", task, "copy.sqlite", "--replace")
    write(task.with_suffix(".sqlite"), "damaged " * 100)
    assert "restore a backup" in cli.refused("host", "teams", task)
    assert "revoke again" in cli("host", "restore", task, "copy.sqlite", "--replace").stderr
    assert shown(task) == before
    assert next(Path("task").glob("*.replaced-*")).read_text() == "damaged " * 100


def test_same_file_is_scored_anew_once_the_task_has_another_language(cli):
    gold = uses([(key, "EN" if key < 7 else "PT", key % 2) for key in range(1, 13)])
    token = add_team(task := uses_task({"test.csv": gold}, hidden="false"), "a")
    submit(task, token, gold)
    edit(task, "['EN']", "['EN', 'PT']")
    assert [submit(task, token, gold) for _ in range(2)] == [2, 2]
    cli("host", "rescore", task, "--set-aside")
    assert shown(task) == {"a": 1}


def test_two_tasks_with_one_typed_time_keep_their_backups_apart(cli):
    tasks = [hosted_task([code], folder=code) for code in ("AA", "BB")]
    for task in tasks:
        gold = next(task.parent.glob("*/test.cupt"))
        when = ["--received", "2020-01-01T23:59Z"]
        cli("host", "submit", task, gold, "--baseline", "b", "--track", "open", *when)
    cli("host", "backup", tasks[0], "copy.sqlite")
    assert "another task" in cli.refused("host", "restore", tasks[1], "copy.sqlite", "--replace")
    assert "no backup of" in cli.refused("host", "backup", tasks[1], "copy.sqlite", "--replace")
