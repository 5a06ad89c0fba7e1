"""The site, the release and the Codabench bundles, for every format."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mwebench
from mwebench.hosting import codabench_scoring
from mwebench.results.store import Store
from tests.helpers import CASES, SAMPLE, write
from tests.hosted import (
    add_team,
    corpus,
    edit,
    hosted_task,
    published,
    set_rules,
    shown,
    submit,
    uses_task,
    zipped,
)

SUFFIXES = {
    "cupt": "cupt",
    "conllulex": "conllulex",
    "dimsum": "dimsum",
    "coam": "json",
    "jsonl": "jsonl",
    "tags": "tags",
}


def declare(languages, suffix, metric):
    keys = f'name = "toy"\ntask = "identification"\nlanguages = {languages}\n'
    split = f'[splits.test]\ngold = "{{lang}}/test.{suffix}"\nseen = []\n'
    return set_rules(write("task/toy.toml", f'{keys}main_metric = "{metric}"\n{split}'))


def on_codabench(cli, task, results):
    cli("host", "codabench", task, "evaluation")
    shutil.unpack_archive("codabench/reference_data.zip", "app/input/ref")
    for name, content in results.items():
        write(f"app/input/res/{name}", content)
    codabench_scoring.score(Path("app/input"), Path("app/output"))
    return json.loads(Path("app/output/scores.json").read_text())


def test_publish_and_release(cli):
    task = hosted_task()
    for seed, team in enumerate(["=y", "<b>x"]):
        submit(task, add_team(task, team), corpus("AA", "test", seed))
    assert "has ended" in cli.refused("host", "publish", task)
    assert "not every phase has ended" in cli.refused("host", "release", task)
    assert "--allow-save" in cli.refused("leaderboard", "--task", task, "--allow-save")
    edit(set_rules(task, -2), "[host]", '[host]\ndescription = "Ask <us>."')
    assert list(published(cli, task)) == ["'=y", "<b>x"]
    site = "".join(path.read_text() for path in Path("site").iterdir())
    assert "&lt;b&gt;x" in site
    assert "Ask &lt;us&gt;." in site
    assert not any(word in site for word in ("VID", "打", str(Path.cwd())))
    assert not cli.json("results", "--mine")["rankings"]
    cli("host", "release", task)
    assert cli.json("errors", "<b>x", "--benchmark", "toy", "--split", "evaluation")["errors"]


def test_second_release_leaves_no_entry_of_the_first_behind(cli):
    submit(task := hosted_task(), add_team(task, "a"), corpus("AA", "test"))
    cli("host", "release", set_rules(task, -2))
    late = write("late.cupt", corpus("AA", "test", 1))
    cli("host", "submit", task, late, "--team", "a", "--track", "closed")
    assert "--replace" in cli.refused("host", "release", task)
    assert [name for _, name in Store().names()] == ["a"]
    assert "Removed a " in cli("host", "release", task, "--replace").stdout
    assert sorted(name for _, name in Store().names()) == ["a (closed)", "a (open)"]


@pytest.mark.parametrize(
    ("command", "file"),
    [(["publish"], "index.html"), (["codabench", "evaluation"], "reference_data.zip")],
)
def test_users_files_are_not_overwritten(cli, command, file):
    task = hosted_task()
    submit(task, add_team(task, "a"), corpus("AA", "test"))
    arguments = ["host", command[0], set_rules(task, -2), *command[1:], "--out", "out"]
    mine, notes = write(f"out/{file}", "mine"), write("out/notes.txt", "mine")
    assert "did not write" in cli.refused(*arguments)
    assert mine.read_text() == "mine"
    mine.unlink()
    for _ in range(2):
        cli(*arguments)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("form", SUFFIXES)
def test_every_format_as_gold_and_as_upload(cli, form):
    """Two languages, with a gold in this format and an upload in each."""
    texts = {"AA": lambda text: text, "BB": lambda text: text.replace("e", "é")}

    def converted(name, code, to):
        header, rest = (SAMPLE / f"{name}.cupt").read_text().split("\n", 1)
        source = write("source.cupt", f"{header}\n{texts[code](rest)}")
        return cli("convert", source, "--to", to).stdout_bytes

    task = declare(list(texts), SUFFIXES[form], "link")
    golds = {
        code: write(f"task/{code}/test.{SUFFIXES[form]}", converted("gold", code, form))
        for code in texts
    }
    cli("host", "check", task)
    blind = Path(f"blind/AA/test.blind.{SUFFIXES[form]}").read_bytes()
    write(golds["AA"], converted("pred", "AA", form))
    cli("host", "check", task)
    assert Path(f"blind/AA/test.blind.{SUFFIXES[form]}").read_bytes() == blind
    write(golds["AA"], converted("gold", "AA", form))

    expected = {}
    for other, suffix in SUFFIXES.items():
        files = {f"{code}/x.{suffix}": converted("pred", code, other) for code in texts}
        submit(task, add_team(task, other), zipped(files))
        alone = write("alone", files[f"AA/x.{suffix}"])
        expected[other] = mwebench.score(alone, benchmark=task, lang="AA").scores["link"].f1
    set_rules(task, -2)
    assert shown(task) == published(cli, task, "evaluation-open-link") == pytest.approx(expected)
    assert on_codabench(cli, task, files)["Link-based F"] == pytest.approx(100 * expected[other])


@pytest.mark.parametrize("suffix", ["conllulex", "dimsum"])
def test_blind_file_has_no_trace_of_real_annotations(cli, suffix):
    """Two files that differ in nothing but their annotations have the same blind file."""
    blinds = []
    for source in sorted((CASES / "links").glob(f"*.{suffix}")):
        write(f"task/AA/test.{suffix}", source.read_bytes())
        cli("host", "check", declare(["AA"], suffix, "link"))
        blinds.append(Path(f"blind/AA/test.blind.{suffix}").read_text())
    assert blinds[0] == blinds[1]


def test_word_numbers_are_placed_by_their_folder():
    task = hosted_task(["AA", "BB"], hidden="false")
    nothing = '{"mwes": []}\n' * 30
    submit(task, add_team(task, "a"), zipped({"AA/x.jsonl": nothing, "bb/x.jsonl": nothing}))
    assert shown(task) == {"a": 0}
    with pytest.raises(mwebench.InputError, match="1 sentence where the gold has 30"):
        submit(task, add_team(task, "b"), zipped({"AA/x.jsonl": '{"mwes": []}'}))


def test_codabench_counts_a_skipped_language_as_the_ranking_does(cli):
    """CC has no unseen MWE, so only the skipping of BB lowers the unseen score."""
    task = hosted_task(["AA", "BB", "CC"])
    write("task/CC/dev.cupt", re.sub(r"(?m)^(\d+\t)", r"\1re", corpus("CC", "test")))
    scores = on_codabench(cli, task, {"AA/x.cupt": corpus("AA", "test")})
    assert scores["Global MWE-based F"] == pytest.approx(100 / 3)
    assert scores["Unseen MWE-based F"] == pytest.approx(50)
    assert "VID" not in Path("app/output/detailed_results.html").read_text()
    with pytest.raises(SystemExit) as caught:
        on_codabench(cli, task, {"AA/x.cupt": corpus("AA", "dev")})
    assert "--" not in str(caught.value)


def test_codabench_bundle_runs_by_itself(cli):
    task = uses_task({"test.csv": (SAMPLE / "gold.csv").read_text()})
    expected = mwebench.score(SAMPLE / "pred.csv", SAMPLE / "gold.csv").f1
    cli("host", "codabench", task, "evaluation")
    shutil.rmtree("task")
    shutil.unpack_archive("codabench/reference_data.zip", "app/input/ref")
    shutil.unpack_archive("codabench/scoring_program.zip", "app/program")
    write("app/input/res/task2_subtaska.csv", (SAMPLE / "pred.csv").read_bytes())
    command = Path("app/program/metadata.yaml").read_text().replace("/app", "app").split()[2:]
    run = subprocess.run([sys.executable, "-v", *command], check=True, capture_output=True)
    assert str(Path(mwebench.__file__).parent).encode() not in run.stderr
    scores = json.loads(Path("app/output/scores.json").read_text())
    assert scores["Macro F"] == pytest.approx(100 * expected)
