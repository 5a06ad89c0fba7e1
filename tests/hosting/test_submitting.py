"""Teams, quotas, and which submission counts."""

import csv
import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import mwebench
from mwebench import InputError
from mwebench.hosting import submitting, teams
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import history_table
from tests.helpers import toy_benchmark, write
from tests.hosted import (
    add_team,
    corpus,
    edit,
    hosted_task,
    published,
    set_rules,
    shown,
    submit,
    zipped,
)


def output(seed, language="AA"):
    return corpus(language, "test", seed)


def f1(seed):
    return mwebench.score(write("output.cupt", output(seed)), "task/AA/test.cupt").f1


def remaining(task, team):
    competition = Competition(task)
    return submitting.remaining(competition, team, competition.rules.phases[0])


def history(task, team, *columns):
    competition = Competition(task)
    table = history_table(competition, team, competition.rules.phases[0])
    return [tuple(row[table.columns.index(name)] for name in columns) for row in table.rows]


def test_twenty_uploads_at_once_with_a_quota_of_five():
    token = add_team(task := hosted_task(), "a")

    def send(seed):
        try:
            return submit(task, token, output(seed))
        except InputError as error:
            return str(error)

    with ThreadPoolExecutor(20) as threads:
        answers = list(threads.map(send, range(20)))
    assert sorted(answer for answer in answers if isinstance(answer, int)) == [1, 2, 3, 4, 5]
    assert sum("5 a day" in str(answer) for answer in answers) == 15
    assert len(Competition(task).submissions()) == 5


def test_quota_renews_daily_but_not_in_all(monkeypatch):
    token = add_team(task := hosted_task(days=0.9, per_day=2, in_all=3), "a")
    now = datetime.now(UTC)
    monkeypatch.setattr(Competition, "now", lambda _: now)
    assert [submit(task, token, output(seed)) for seed in (1, 2, 2)] == [1, 2, 2]
    assert remaining(task, "a") == (0, 1)
    now += timedelta(1)
    submit(task, token, output(3))
    with pytest.raises(InputError, match="3 in all"):
        submit(task, token, output(4))


def test_refusals_give_the_reason_and_cost_nothing(cli):
    task = hosted_task()
    token = cli("host", "add-team", task, "a").stdout.strip()
    assert token.encode() not in task.with_suffix(".sqlite").read_bytes()

    def refused(reason, content=None, token=token, **options):
        with pytest.raises(InputError, match=reason):
            submit(task, token, content or output(1), **options)

    refused("no team's token", token="guess")
    refused("no team's token", token="")
    refused("no track", track="other")
    refused("limit of 3 MiB", bytes(4 << 20))
    refused(r"line \d+", output(1).replace("*", "O"))
    for days, reason in ((-2, "closed at"), (2, "opens at")):
        set_rules(task, days)
        refused(reason)
    set_rules(task)
    gold = edit("task/AA/test.cupt", "1:VID", "SECRET")
    refused(r"^the task is paused, [a-z ]+\. Tell the organisers\. No submission is lost\.$")
    write(gold, output(0))
    assert remaining(task, "a") == (5, 20)
    cli("host", "revoke", task, "a")
    refused("revoked")


@pytest.mark.parametrize("languages", [["AA"], ["AA", "BB"]])
@pytest.mark.parametrize(
    "upload",
    [
        corpus("AA", "dev", 1),
        corpus("ZZ", "test", 1),
        '{"mwes": [{"words": [1]}]}\n',
        "ID,Label\n1,0\n",
        "nonsense",
        zipped({"a.cupt": output(1), "b.cupt": output(2)}),
        zipped({"notes.md": "none"}),
    ],
    ids=["other split", "other text", "short", "table", "nonsense", "twice", "empty zip"],
)
def test_refusals_name_no_command_path_or_annotation(tmp_path, languages, upload):
    def secret(language, split):
        return corpus(language, split).replace("VID", "SECRET").replace("IRV", "SECRET")

    task = set_rules(toy_benchmark("task", secret, languages))
    with pytest.raises(InputError) as caught:
        submit(task, add_team(task, "a"), upload)
    for word in ("--", "mwebench", "SECRET", str(tmp_path), "no files here"):
        assert word not in str(caught.value)


@pytest.mark.parametrize(
    ("counts", "while_hidden", "afterwards"),
    [("last", ["yes", "no"], ["yes", "no"]), ("best", ["if it is your best"] * 2, ["no", "yes"])],
)
def test_which_submission_counts(counts, while_hidden, afterwards):
    token = add_team(task := hosted_task(counts=counts), "a")
    for seed in (0, 1):
        submit(task, token, output(seed), name=f"run{seed}.cupt")
    assert shown(task) == {}
    assert history(task, "a", "File", "Languages") == [("run1.cupt", "AA"), ("run0.cupt", "AA")]
    assert [status for (status,) in history(task, "a", "Counts")] == while_hidden
    with pytest.raises(ValueError, match="F1"):
        history(task, "a", "F1")
    set_rules(task, -2, counts=counts)
    assert shown(task) == {"a": 1 if counts == "best" else f1(1)}
    assert [status for (status,) in history(task, "a", "Counts")] == afterwards


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        (output(0), "none for BB, which would count as 0.*would replace"),
        (zipped({"AA/a.cupt": output(0), "BB/b.cupt.gz": gzip.compress(b"x")}), "is packed"),
        (zipped({"AA/a.cupt": output(0), "BB/b.gz": gzip.compress(b"x")}), "none for BB"),
    ],
    ids=["one language", "gzipped member", "unknown member"],
)
def test_part_of_an_entry_does_not_replace_the_whole_unasked(upload, reason):
    token = add_team(task := hosted_task(["AA", "BB"], hidden="false"), "a")
    submit(task, token, zipped({f"{code}/x.cupt": output(0, code) for code in ("AA", "BB")}))
    with pytest.raises(InputError, match=reason):
        submit(task, token, upload)
    assert shown(task) == {"a": 1}


def test_skipped_language_counts_as_zero_everywhere(cli):
    task = hosted_task(["AA", "BB"], hidden="false")
    assert [submit(task, add_team(task, name), output(0), partial=True) for name in "ab"] == [1, 1]
    assert history(task, "a", "F1")[0][0].value == 0.5
    assert shown(task) == published(cli, set_rules(task, -2)) == {"a": 0.5, "b": 0.5}
    cli("host", "release", task)
    assert cli.json("results", "--benchmark", "toy")["rankings"][0]["entries"][0]["f1"] == 0.5


def test_skipping_a_language_without_seen_data_does_not_win():
    task = hosted_task(["AA", "BB"], hidden="false")
    edit(task, 'gold = "{lang}/train.cupt"', 'gold = "{lang}/train.cupt"\nlanguages = ["AA"]')
    edit(task, 'seen = ["train", "dev"]', 'seen = ["train"]')
    whole = zipped({f"{code}/x.cupt": output(0, code) for code in ("AA", "BB")})
    submit(task, add_team(task, "whole"), whole)
    submit(task, add_team(task, "skipper"), output(0), partial=True)
    assert shown(task, "unseen") == {"whole": 1, "skipper": 0.5}


UPLOADING = """
import sys
from pathlib import Path
from mwebench.base.sources import Source
from mwebench.hosting.competition import Competition
from mwebench.hosting.submitting import submit
competition, text = Competition(Path(sys.argv[1])), Path("task/AA/test.cupt").read_bytes()
for at in range(500):
    upload = Source.from_bytes("x", b"# %d\\n" % at + text)
    print(submit(competition, sys.argv[2], "evaluation", "open", upload), flush=True)
"""


def test_killed_server_loses_no_acknowledged_submission():
    token = add_team(task := hosted_task(per_day=999, in_all=999), "a")
    command = [sys.executable, "-c", UPLOADING, task, token]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        acknowledged = [int(server.stdout.readline()) for _ in range(10)]
        server.kill()
        acknowledged += map(int, server.stdout)
    competition = Competition(task)
    kept = [one.id for one in competition.submissions()]
    assert kept[: len(acknowledged)] == acknowledged
    assert [int(name) for _, name in competition.store.names()] == kept


@pytest.mark.parametrize(
    "text",
    [
        'ants\n"Bees; Inc, Ltd"\nÉ x\n',
        '\ufeffTeam;;\r\n ants ;;\r\n;;\r\n"Bees; Inc, Ltd";;\r\nÉ x',
    ],
)
def test_teams_from_a_list(cli, text):
    task = hosted_task()
    printed = cli("host", "add-team", task, "--from", write("teams.csv", text)).stdout
    tokens = {row["team"]: row["token"] for row in csv.DictReader(printed.splitlines())}
    assert list(tokens) == ["ants", "Bees; Inc, Ltd", "É x"]
    assert [teams.sign_in(Competition(task), token) for token in tokens.values()] == list(tokens)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ants\nbees\nAnts\n", "already a team ants"),
        ("ants\nbees,b@example.org\n", "line 2"),
        ("ants\nants (open)\n", "a track"),
        ("\n", "no names"),
    ],
)
def test_bad_list_adds_no_team(cli, text, reason):
    task = hosted_task()
    assert reason in cli.refused("host", "add-team", task, "--from", write("teams.txt", text))
    assert "ants" not in cli("host", "teams", task).stdout


def test_organisers_enter_an_emailed_file_and_a_baseline(cli):
    token = add_team(task := hosted_task(per_day=1), "a")
    submit(task, token, output(1))
    set_rules(task, -2, per_day=1)
    entering = ["host", "submit", task, write("mail/AA/x.cupt", output(0)), "--track", "open"]
    assert "no team" in cli.refused(*entering, "--team", "b")
    assert "future" in cli.refused(*entering, "--team", "a", "--received", "2999-01-01T00:00Z")
    cli(*entering, "--team", "a", "--received", "2020-01-01T00:00+01:00")
    assert shown(task) == {"a": f1(1)}
    for _ in range(2):
        assert "submission 3 of a" in cli(*entering, "--team", "a").stdout
    write("mail/AA/x.cupt", output(2))
    cli("host", "submit", task, "mail", "--baseline", "lexicon", "--track", "open")
    assert published(cli, task) == {"a": 1, "lexicon (baseline)": f1(2)}
    assert history(task, "a", "File", "Entered by")[:2] == [
        ("x.cupt", "the organisers"),
        ("run", ""),
    ]


def test_organisers_confirm_missing_languages_too(cli):
    task = hosted_task(["AA", "BB"], hidden="false")
    entering = ["host", "submit", task, "task/AA/test.cupt", "--baseline", "b"]
    assert "--track" in cli(*entering, status=2).stderr
    assert "--partial" in cli.refused(*entering, "--track", "open")
    cli(*entering, "--track", "open", "--partial")
    assert shown(task) == {"b (baseline)": 0.5}


def test_forgotten_time_is_corrected_and_a_repeated_command_costs_nothing(cli):
    token = add_team(task := hosted_task(hidden="false"), "a")
    submit(task, token, output(1))
    entering = [
        "host",
        "submit",
        task,
        write("x.cupt", output(0)),
        "--team",
        "a",
        "--track",
        "open",
    ]
    assert "not count" not in cli(*entering).stdout
    assert shown(task) == {"a": 1}
    for time in ("2020-01-01T00:00Z", "2020-01-01T01:00+01:00"):
        assert "not count: submission 1" in cli(*entering, "--received", time).stdout
        assert shown(task) == {"a": f1(1)}
        assert len(Competition(task).submissions()) == 2
