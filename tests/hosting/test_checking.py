"""`host check`, and that nothing goes on past what it refuses."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from mwebench import InputError
from mwebench.hosting import checking, handouts
from mwebench.hosting.competition import Competition
from tests.helpers import SAMPLE, write
from tests.hosted import (
    add_phase,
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

ROWS = [(key, "EN" if key < 7 else "PT", key % 2) for key in range(1, 13)]


def labels(rows):
    return "ID,Label\n" + "".join(f"{key},{label}\n" for key, _, label in rows)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("per_day = 5", 'per_day = "5"', "host.per_day"),
        ("per_day = 5", "per_day = 0", "host.per_day"),
        ("per_day", "daily", "daily"),
        ('"closed", "open"', "", "host.tracks"),
        ('"closed", "open"', '"open", "Open"', "name of its own"),
        ('"closed", "open"', '""', "host.tracks"),
        ('"last"', '"first"', "host.counts"),
        ('name = "evaluation"', "name = []", "host.phases[0].name"),
        ('split = "test"', "split = [3]", "host.phases[0].split"),
        ('split = "test"', 'split = "train"', "cannot be scored"),
        ("[[host.phases]]", "[host.phases]", "host.phases"),
        ("+00:00", "", "time zone"),
        ("closes = 2", "closes = 1", "open before it closes"),
        ("hide_scores = true", 'hide_scores = "no"', "hide_scores"),
        ('name = "toy"', "name = 3", "`name`"),
        ('name = "toy"', 'name = "toy"\nmain_metric = "link_weak"', "rank nobody"),
        ("{lang}/train.cupt", "{lang}/missing.cupt", "missing.cupt"),
        ('seen = ["train", "dev"]', 'seen = ["test"]', "is in its training data"),
        ('seen = ["train", "dev"]', 'seen = []\nlanguages = ["AA", "BB"]', "BB"),
    ],
)
def test_wrong_task_file(cli, old, new, reason):
    assert reason in cli.refused("host", "check", edit(hosted_task(), old, new))
    assert not Path("blind").exists()


def test_every_command_stops_at_a_failed_check(cli):
    token = add_team(task := hosted_task(), "a")
    submit(task, token, corpus("AA", "test"))
    Path("task/AA/dev.cupt").unlink()
    with pytest.raises(InputError, match="paused"):
        submit(task, token, corpus("AA", "test", 1))
    set_rules(task, -2)
    with pytest.raises(InputError, match="paused"):
        shown(task)
    for command in (["check"], ["publish"], ["release"], ["rescore"], ["codabench", "evaluation"]):
        assert "dev.cupt" in cli.refused("host", command[0], task, *command[1:])
    assert "dev.cupt" in cli.refused("leaderboard", "--task", task)


def test_gold_is_read_again_only_when_it_changes(monkeypatch):
    task, reads, read = hosted_task(hidden="false"), [], checking.HiddenGold
    monkeypatch.setattr(checking, "HiddenGold", lambda *given: reads.append(1) or read(*given))
    submit(task, add_team(task, "a"), corpus("AA", "test"))
    assert [shown(task), shown(task), len(reads)] == [{"a": 1}, {"a": 1}, 1]
    write("task/AA/train.cupt", "broken")
    for _ in range(2):
        with pytest.raises(InputError, match="paused"):
            shown(task)
    assert len(reads) == 2


@pytest.mark.parametrize(
    ("split", "days", "hidden", "leaks"),
    [
        ("test", 0, "false", True),
        ("test", -3, "false", True),
        ("test", -3, "true", True),
        ("dev", 0, "false", False),
        ("test", 3, "false", False),
    ],
)
def test_no_phase_shows_scores_on_hidden_data(cli, split, days, hidden, leaks):
    task = add_phase(hosted_task(), "other", split, days, hidden)
    assert ("still hides" in cli("host", "check", task, status=int(leaks)).stderr) == leaks


def test_copy_of_the_hidden_split_is_no_other_split(cli):
    task = edit(add_phase(hosted_task(), "practice", "dev", 0), '"train", "dev"', '"train"')
    write("task/AA/dev.cupt", corpus("AA", "dev") + corpus("AA", "test", 1))
    assert "still hides" in cli.refused("host", "check", task)


@pytest.mark.parametrize("kind", ["identification", "idiomaticity"])
def test_the_template_passes(cli, kind):
    cli("host", "init", "--task", kind)
    folder, suffix = ("EN/", "cupt") if kind == "identification" else ("", "csv")
    gold = (SAMPLE / f"gold.{suffix}").read_text()
    for split, word in (("train", "A"), ("dev", "One"), ("test", "The")):
        write(f"data/{folder}{split}.{suffix}", gold.replace("The", word))
    assert "the blind test" in cli("host", "check", "task.toml").stdout
    blind = Path(f"blind/{folder}test.blind.{suffix}")
    assert "is valid" in cli("validate", SAMPLE / f"pred.{suffix}", "--gold", blind).stdout
    assert "not a new" in cli.refused("host", "init")


def test_shared_sentences_are_counted(cli):
    task = hosted_task()
    first_three = "\n\n".join(corpus("AA", "test").split("\n\n")[:3]) + "\n\n"
    for split in ("train", "dev"):
        write(f"task/AA/{split}.cupt", first_three)
    rows = map(str.split, cli("host", "check", task).stdout.splitlines())
    assert ["AA", "test", "30", "3"] in rows


def test_blind_file_keeps_only_harmless_comments(cli):
    task = hosted_task()
    comments = "# text = kept\n# metadata = 1:VID by x\n# note = an idiom\n"
    write("task/AA/test.cupt", corpus("AA", "test").replace("\n1\t", f"\n{comments}1\t"))
    cli("host", "check", task)
    blind = Path("blind/AA/test.blind.cupt").read_text()
    assert blind.count("# text = kept") == 30
    assert not any(word in blind for word in ("metadata", "idiom", "VID", "IRV", "*"))


def test_blind_table_keeps_other_columns_unless_they_tell_the_label(cli):
    rows = (f"{key},{code},x,Use {key}.,{y},web,{['fig', 'lit'][y]}\n" for key, code, y in ROWS)
    task = uses_task({"test.csv": "ID,Language,MWE,Target,Label,Genre,Sense\n" + "".join(rows)})
    told = cli("host", "check", task).output
    assert "leaves out PT" in told
    assert "keeps Genre" in told
    blind = list(csv.reader(Path("blind/test.blind.csv").read_text().splitlines()))
    assert blind[0] == ["ID", "Language", "MWE", "Target", "Genre"]
    assert [row[1] for row in blind[1:]] == ["EN"] * 6


def test_check_overwrites_only_its_own_files(cli):
    task = hosted_task()
    mine = write("blind/AA/test.blind.cupt", "mine")
    assert "did not write" in cli.refused("host", "check", task)
    assert mine.read_text() == "mine"
    mine.unlink()
    cli("host", "check", task)
    edit("task/AA/test.cupt", "cé", "ce")
    cli("host", "check", task)
    assert "cé" not in mine.read_text()


def test_fewer_languages_than_the_table_has(cli):
    task = uses_task({"test.csv": uses(ROWS)})
    wrong_in_portuguese = [(key, code, y if code == "EN" else 1 - y) for key, code, y in ROWS]
    submit(task, add_team(task, "all"), labels(wrong_in_portuguese))
    submit(task, add_team(task, "asked"), labels(ROWS[:6]))
    set_rules(task, -2)
    assert shown(task) == published(cli, task, "evaluation-open-macro") == {"all": 1, "asked": 1}


def test_language_that_the_table_lacks(cli):
    task = uses_task({"test.csv": uses(ROWS)}, ["EN", "GL"])
    assert "no rows in GL" in cli.refused("host", "check", task)


def test_a_table_for_each_language(cli):
    tables = {"EN.csv": uses(ROWS[:6]), "PT.csv": uses(ROWS[6:])}
    task = uses_task(tables, ["EN", "PT"], "{lang}.csv", hidden="false")
    cli("host", "check", task)
    assert sorted(path.name for path in Path("blind").glob("*.csv")) == [
        "EN.blind.csv",
        "PT.blind.csv",
    ]
    submit(task, add_team(task, "one"), labels(ROWS))
    apart = zipped({"EN.csv": labels(ROWS[:6]), "PT.csv": labels(ROWS[6:])})
    submit(task, add_team(task, "two"), apart)
    assert shown(task) == {"one": 1, "two": 1}
    write("task/PT.csv", uses((key, "PT", y) for key, _, y in ROWS[:6]))
    assert "ID 1" in cli.refused("host", "check", task)


def test_downloads_hold_no_gold_that_is_still_scored_on():
    def offered(task):
        competition = Competition(task)
        phase = competition.rules.phase("evaluation")
        if handouts.is_offered(competition, phase):
            return zipfile.ZipFile(io.BytesIO(handouts.download(competition, phase))).namelist()
        return None

    blind = "AA/test.blind.cupt"
    assert offered(hosted_task(days=3)) is None
    assert offered(edit(hosted_task(), "[host]", "[host]\ndownloads = false")) is None
    assert offered(add_phase(hosted_task(), "practice", "dev", 0)) == ["AA/train.cupt", blind]
    after_practice = add_phase(hosted_task(), "practice", "dev", -3)
    assert offered(after_practice) == ["AA/train.cupt", "AA/dev.cupt", blind]


def test_labels_apart_from_their_text(cli):
    """The gold is sorted by label, which the blind file must not be."""
    inputs = "".join(f"{line.rpartition(',')[0]}\n" for line in uses(ROWS).splitlines())
    gold = labels(sorted(ROWS, key=lambda row: row[2]))
    task = uses_task({"test.csv": gold, "text.csv": inputs}, ["EN", "PT"], hidden="false")
    cli("host", "check", edit(task, "seen = []", 'seen = []\ninputs = "text.csv"'))
    assert Path("blind/test.blind.csv").read_text() == inputs
    submit(task, add_team(task, "a"), labels([(1, "EN", 0), *ROWS[1:]]))
    assert shown(task)["a"] < 1
    write("task/test.csv", labels(ROWS[1:]))
    edit("task/text.csv", "1,EN,idiom 1,Use 1.\n", "")
    cli("host", "rescore", task)
    assert shown(task) == {"a": 1}
