import json
import shutil
import subprocess

import pytest

from mwebench.results.catalogue import Catalogue
from mwebench_baselines.experiments.grid import Narrowing, bundled, narrowed, read_grid
from mwebench_baselines.experiments.schedule import Schedule
from tests import tiny
from tests.helpers import MWEBENCH, toy_benchmark, write
from tests.slurm import one_node_slurm

GRID = """
benchmark = "task/toy.toml"
split = "test"
[[rows]]
system = "lexicon"
regime = ["mono", "all"]
[[rows]]
system = "linker"
encoder = "{encoder}"
regime = "all"
seeds = [0, 1, 2]
set = {{ epochs = 2, rate = 0.005 }}
"""


@pytest.fixture
def grid(encoder):
    toy_benchmark("task", lambda language, split: tiny.cupt(30, language + split), ["AA", "BB"])
    return write("grid.toml", GRID.format(encoder=encoder))


def finished(home):
    return {path: path.stat().st_mtime_ns for path in home.glob("models/*/outputs/*.json")}


def test_killed_and_restarted_gives_the_same_table(cli, grid, home, monkeypatch, tmp_path):
    assert "6 models, 6 to train" in cli("experiment", grid, "--dry-run").stdout
    with subprocess.Popen(
        [*MWEBENCH, "experiment", grid], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.startswith("Run 5 of 6"))
        process.kill()
    before = finished(home)
    assert 6 <= len(before) < 10
    restarted = cli.json("experiment", grid)
    assert finished(home).items() > before.items()
    monkeypatch.setenv("MWEBENCH_HOME", str(tmp_path / "other"))
    assert cli.json("experiment", grid) == restarted
    linker = [row for row in restarted["tables"][0]["rows"] if row["System"].startswith("linker")]
    assert {row["Seeds"] for row in linker} == {3}


def test_one_failure_does_not_stop_the_rest(cli, grid):
    write(grid, GRID.format(encoder="no/such"))
    result = cli("experiment", grid, "--device", "cpu,cpu", "--seed", 0, status=1)
    assert "lexicon (all)" in result.stdout
    assert "Incomplete: 1 failed" in result.stdout
    assert "no/such cannot be loaded" in result.stderr
    assert "no/such" in cli("experiment", grid, "--dry-run").stdout
    assert "no/such" in cli.refused("experiment", grid, "--fetch")


def test_narrowed_table_says_so(cli, grid):
    shutil.rmtree("task/BB")
    write(grid, GRID.format(encoder="no/such"))
    text = cli("experiment", grid, "--at-hand").stdout
    assert "Narrowed to AA" in text
    assert "2 of the grid's 3 rows" in text


def test_typo_is_refused(cli):
    assert "unknown field `sed`" in cli.refused(
        "experiment", write("g.toml", 'system = "lexicon"\nsed = 1')
    )


@pytest.mark.parametrize(
    ("name", "models"), [("thesis-5.1", 13), ("thesis-5.2", 14 + 1 + 14 + 14), ("recommended", 13)]
)
def test_each_model_is_trained_once(name, models):
    assert len(Schedule(read_grid(name)).jobs) == models


@pytest.mark.parametrize("name", bundled())
def test_bundled_rows_name_published_figures(name):
    reported = {key.name for key in Catalogue().index() if key.origin == "reported"}
    grid = read_grid(name)
    assert Schedule(grid).jobs
    assert {cell.paper for cell in grid.cells} <= reported | {None}


def test_paper_figure_stands_beside_ours(cli, real):
    write(
        "g.toml",
        'system = "lexicon"\nbenchmark = "parseme-1.2"\nlang = "GA"\nsplit = "test"\npaper = "Seen2Seen"',
    )
    row = cli.json("experiment", "g.toml")["tables"][0]["rows"][0]
    assert row["paper"] == pytest.approx(0.2689, abs=5e-5)


def test_each_task_has_its_own_table(cli, real):
    rows = ['benchmark = "parseme-1.2"\nlang = "GA"', 'benchmark = "semeval-2022-zero-shot"']
    write("g.toml", "\n[[rows]]\n".join(['system = "most-frequent"', *rows]))
    first, second = cli("experiment", "g.toml").stdout.split(": idiomaticity")
    assert ("MWE F1" in first, "Macro F1" in first) == (True, False)
    assert ("MWE F1" in second, "Macro F1" in second) == (False, True)
    assert len(cli.json("experiment", "g.toml")["tables"]) == 1


@pytest.mark.slurm
def test_slurm_gives_the_same_table(cli, grid, monkeypatch, tmp_path):
    local = cli.json("experiment", grid)
    monkeypatch.setenv("MWEBENCH_HOME", str(tmp_path / "cluster"))
    with one_node_slurm(tmp_path / "slurm") as settings:
        monkeypatch.setenv("SLURM_CONF", str(settings))
        result = cli("experiment", grid, "--slurm", "--slurm-set", "time=5", "--format", "json")
    assert "Submitted 6 jobs" in result.stderr
    assert json.loads(result.stdout) == local


def test_rows_that_a_setting_makes_equal_are_shown_once():
    text = 'system = "lexicon"\nbenchmark = "parseme-1.2"\nset = { threshold = [0.2, 0.5] }'
    whole = read_grid(str(write("grid.toml", text)))
    assert len(narrowed(whole, Narrowing(settings={"max_gap": "2"})).cells) == 2
    assert len(narrowed(whole, Narrowing(settings={"threshold": "0.1"})).cells) == 1
