import csv
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

import mwebench
from mwebench import InputError
from mwebench.base.sources import Source
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PublicCatalogue, counted, history_table
from mwebench.results.ranking import rank_boards
from tests.helpers import SAMPLE, cupt, random_corpus, toy_benchmark, write
from tests.hosted import set_rules


def corpus(language, split, seed=0):
    return cupt(random_corpus(seed, words=language + split))


def upload(seed):
    return Source.from_bytes("run.cupt", corpus("AA", "test", seed).encode())


@pytest.fixture
def task():
    return set_rules(toy_benchmark("task", corpus, ["AA"]))


def standings(task):
    return {
        entry.name: entry.scores["ALL"]["mwe"].f1
        for entry in counted(Competition(task), "evaluation").values()
    }


def test_twenty_uploads_at_once_with_a_quota_of_five(task):
    token = Competition(task).add_team("a")

    def submit(seed):
        try:
            return Competition(task).submit(token, "evaluation", "open", upload(seed))
        except InputError as error:
            return str(error)

    with ThreadPoolExecutor(20) as threads:
        answers = list(threads.map(submit, range(20)))
    assert sorted(answer for answer in answers if isinstance(answer, int)) == [1, 2, 3, 4, 5]
    assert sum("5 a day" in str(answer) for answer in answers) == 15
    assert len(Competition(task).received()) == 5


def test_quota_renews_daily_but_not_in_all(task, monkeypatch):
    desk = Competition(set_rules(task, days=0.9, per_day=2, in_all=3))
    token = desk.add_team("a")
    for seed in (1, 2, 2):
        desk.submit(token, "evaluation", "open", upload(seed))
    assert desk.remaining(token, "evaluation") == (0, 1)
    tomorrow = desk.now() + timedelta(1)
    monkeypatch.setattr(desk, "now", lambda: tomorrow)
    desk.submit(token, "evaluation", "open", upload(3))
    with pytest.raises(InputError, match="3 in all"):
        desk.submit(token, "evaluation", "open", upload(4))


def test_refusals_give_the_reason_and_cost_nothing(cli, task):
    token = cli("host", "add-team", task, "a").stdout.strip()
    assert token.encode() not in task.with_suffix(".sqlite").read_bytes()

    def refused(reason, token=token, file=None):
        with pytest.raises(InputError, match=reason):
            Competition(task).submit(token, "evaluation", "open", file or upload(1))

    refused("no team's token", token="guess")
    refused("limit of 3 MiB", file=Source.from_bytes("big.cupt", bytes(4 << 20)))
    refused(r"line \d+", file=Source.from_bytes("bad.cupt", upload(1).read().replace(b"*", b"O")))
    for days, reason in ((-2, "closed at"), (2, "opens at")):
        set_rules(task, days)
        refused(reason)
    set_rules(task)
    assert Competition(task).remaining(token, "evaluation") == (5, 20)
    gold = write("task/AA/test.cupt", corpus("AA", "test").replace("1:VID", "SECRET"))
    refused(r"^the task's data cannot be read. Tell the organisers.$")
    write(gold, corpus("AA", "test"))
    cli("host", "revoke", task, "a")
    refused("revoked")


@pytest.mark.parametrize("counts", ["last", "best"])
def test_which_submission_counts(task, counts):
    desk = Competition(set_rules(task, counts=counts))
    token = desk.add_team("a")
    for seed in (0, 1):
        desk.submit(token, "evaluation", "open", upload(seed))
    assert standings(task) == {}
    expected = 1 if counts == "best" else mwebench.score(upload(1), "task/AA/test.cupt").f1
    assert standings(set_rules(task, -2, counts=counts)) == {"a": expected}


def test_from_correction_to_release(cli, task):
    desk = Competition(task)
    for seed, team in enumerate(["<b>x", "=y"]):
        desk.submit(desk.add_team(team), "evaluation", "open", upload(seed))
    assert "has ended" in cli.refused("host", "publish", task)
    assert "not every phase has ended" in cli.refused("host", "release", task)
    assert "--allow-save" in cli.refused("leaderboard", "--task", task, "--allow-save")
    set_rules(task, -2)
    write("task/AA/test.cupt", corpus("AA", "test", 1))
    assert "<b>x, submission 1: AA mwe: F1 was 1.0000" in cli("host", "rescore", task).stdout
    before = standings(task)
    assert before["=y"] == 1
    cli("host", "backup", task, "copy.sqlite")
    assert "--replace" in cli.refused("host", "restore", task, "copy.sqlite")
    task.with_suffix(".sqlite").unlink()
    cli("host", "restore", task, "copy.sqlite")
    assert standings(task) == before

    cli("host", "publish", task)
    rows = csv.DictReader(Path("site/evaluation-open-mwe.csv").read_text().splitlines())
    assert [row["name"] for row in rows] == ["'=y", "<b>x"]
    site = "".join(path.read_text() for path in Path("site").iterdir())
    assert "&lt;b&gt;x" in site
    assert not any(word in site for word in ("VID", "打"))
    assert not cli.json("results", "--mine")["rankings"]
    cli("host", "release", task)
    assert cli.json("errors", "<b>x", "--benchmark", "toy", "--split", "evaluation")["errors"]


def test_skipped_language_counts_as_zero_everywhere(cli):
    task = set_rules(toy_benchmark("task", corpus, ["AA", "BB"]), hidden="false")
    desk = Competition(task)
    tokens = [desk.add_team(name) for name in "ab"]
    assert [desk.submit(token, "evaluation", "open", upload(0)) for token in tokens] == [1, 1]
    with pytest.raises(InputError, match=r"toy AA dev.*for the evaluation phase"):
        desk.submit(
            tokens[0], "evaluation", "open", Source.from_bytes("x", corpus("AA", "dev").encode())
        )
    assert history_table(desk, tokens[0]).rows[0][4].value == 0.5
    assert rank_boards(PublicCatalogue(desk))[0].standings[0].score.f1 == 0.5
    cli("host", "release", set_rules(task, -2))
    assert cli.json("results", "--benchmark", "toy")["rankings"][0]["entries"][0]["f1"] == 0.5


UPLOADING = """
import sys
from pathlib import Path
from mwebench.hosting.competition import Competition
from mwebench.base.sources import Source
desk = Competition(Path(sys.argv[1]))
text = Path("task/AA/test.cupt").read_bytes()
for at in range(500):
    print(desk.submit(sys.argv[2], "evaluation", "open", Source.from_bytes("x", b"# %d\\n" % at + text)), flush=True)
"""


def test_killed_server_loses_no_acknowledged_submission(task):
    token = Competition(set_rules(task, per_day=999, in_all=999)).add_team("a")
    with subprocess.Popen(
        [sys.executable, "-c", UPLOADING, task, token], stdout=subprocess.PIPE
    ) as server:
        acknowledged = [int(server.stdout.readline()) for _ in range(10)]
        server.kill()
        acknowledged += map(int, server.stdout)
    desk = Competition(task)
    kept = [row.id for row in desk.received()]
    assert kept[: len(acknowledged)] == acknowledged
    assert [int(name) for _, name in desk.store.names()] == kept


@pytest.mark.parametrize(("kind", "suffix"), [("identification", "cupt"), ("idiomaticity", "csv")])
def test_init_check_and_codabench(cli, kind, suffix):
    cli("host", "init", "--task", kind)
    folder = "EN/" * (suffix == "cupt")
    for split in ("train", "dev", "test"):
        write(f"data/{folder}{split}.{suffix}", (SAMPLE / f"gold.{suffix}").read_bytes())
    size = 16 if suffix == "cupt" else 24
    assert ["EN", "test", str(size), str(size)] in map(
        str.split, cli("host", "check", "task.toml").stdout.splitlines()
    )
    blind = Path(f"blind/{folder}test.blind.{suffix}")
    assert not any(word in blind.read_text() for word in ("VID", "Label"))
    assert "is valid" in cli("validate", SAMPLE / f"pred.{suffix}", "--gold", blind).stdout

    cli("host", "codabench", "task.toml", "evaluation")
    (result,) = cli.json(
        "score", SAMPLE / f"pred.{suffix}", "--benchmark", "task.toml", "--split", "test"
    )["results"]
    shutil.rmtree("data")
    shutil.unpack_archive("codabench/reference_data.zip", "app/input/ref")
    shutil.unpack_archive("codabench/scoring_program.zip", "app/program")
    write(f"app/input/res/{folder}test.system.{suffix}", (SAMPLE / f"pred.{suffix}").read_bytes())
    command = Path("app/program/metadata.yaml").read_text().replace("/app", "app").split()[2:]
    subprocess.run([sys.executable, *command], check=True)
    key, metric = ("Global MWE-based F", "mwe") if suffix == "cupt" else ("Macro F", "macro")
    assert json.loads(Path("app/output/scores.json").read_text())[key] == pytest.approx(
        100 * result["scores"][metric]["f1"]
    )


def test_date_without_a_time_zone_is_refused(cli, task):
    write(task, task.read_text().replace("+00:00", ""))
    assert "time zone" in cli.refused("host", "check", task)
