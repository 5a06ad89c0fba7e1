"""Grids of the systems that need no torch: names, seeds, mistakes in the file, and Slurm's time."""

import pickle
import shutil
import signal
from types import SimpleNamespace

import pytest

from mwebench.base.faults import InputError
from mwebench.results.store import Store
from mwebench_baselines.experiments.executors import slurm_minutes
from tests.helpers import cupt, toy_benchmark, write

TOP = 'benchmark = "task/toy.toml"\nsystem = "lexicon"\n'


def corpus(language, split):
    return cupt([([language, split, str(at), "x"], [([3, 4], "VID")]) for at in range(20)])


@pytest.fixture(autouse=True)
def toy():
    toy_benchmark("task", corpus, ["AA", "BB"])


def experiment(cli, text, *options):
    return cli.json("experiment", write("grid.toml", TOP + text), *options)["tables"][0]["rows"]


def stored():
    return {name: Store().entry(board, name) for board, name in Store().names()}


@pytest.mark.parametrize("options", [[], ["--replace"]])
def test_a_named_row_with_a_list_stores_each_result(cli, options):
    rows = experiment(cli, 'name = "mine"\nlabel = "L"\nset = { threshold = [0.2, 1] }', *options)
    assert {name: one.system["configuration"]["threshold"] for name, one in stored().items()} == {
        "mine (threshold=0.2)": 0.2,
        "mine (threshold=1.0)": 1,
    }
    assert {row["System"] for row in rows} == {"L (threshold=0.2)", "L (threshold=1.0)"}


def test_two_rows_of_one_name_are_refused_before_training(cli, home):
    write("grid.toml", f'{TOP}name = "x"\n[[rows]]\n[[rows]]\nregime = "all"')
    assert "both x" in cli.refused("experiment", "grid.toml", "--replace")
    assert not (home / "models").exists()


def test_replace_takes_all_seeds_and_languages_at_once(cli):
    rows = 'name = "x"\nseeds = [0, 1, 2]\n[[rows]]\nlang = "AA"\n[[rows]]\nlang = "BB"'
    experiment(cli, rows)
    experiment(cli, rows, "--set", "threshold=0.9", "--replace")
    entry = stored()["x"]
    assert entry.system["configuration"]["threshold"] == 0.9
    assert len(entry.runs) == 6
    assert all("threshold=0.9" in run.details["command"] for run in entry.runs)


def test_a_rows_score_does_not_depend_on_other_rows(cli, monkeypatch, tmp_path):
    # All that can be learnt for AA's test is in sentences that BB's test repeats.
    for language in ("AA", "BB"):
        for split in ("train", "dev"):
            write(f"task/{language}/{split}.cupt", cupt([([language, split], [([1, 2], "VID")])]))
    shutil.copy("task/BB/test.cupt", "more.cupt")
    first = 'split = "test"\nregime = "all"\nextra = "more.cupt"\n[[rows]]\nlang = "AA"\n'
    alone = experiment(cli, first)[0]
    monkeypatch.setenv("MWEBENCH_HOME", str(tmp_path / "other"))
    assert experiment(cli, f'{first}[[rows]]\nlang = "BB"')[0] == alone
    assert alone["F1"] == 1


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("name = 3", "name"),
        ("label = [1]", "label"),
        ("paper = 3", "paper"),
        ("rows = 3", "rows"),
        ("set = 3", "set"),
        ("split = 3", "split"),
        ("seeds = [0.5]", "seeds"),
        ("seeds = []", "seeds"),
        ("set = { threshold = [] }", "threshold"),
        ("set = { threshold = { a = 1 } }", "threshold"),
        ('[[rows]]\nsystem = "linker"\nset = { encoder = true }', "encoder"),
        ('metrics = "unsen"', "unsen"),
        ('metrics = "VIDD"\n[[rows]]\nbenchmark = "parseme-1.2"', "VIDD"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_training(cli, home, line, named):
    assert named in cli.refused("experiment", write("grid.toml", TOP + line))
    assert not (home / "models").exists()


def test_slurms_ways_to_write_a_time():
    times = {"90": 90, "10:01": 11, "2:00:00": 120, "1-12": 2160, "1-0:30": 1470, "1-0:0:30": 1441}
    assert {time: slurm_minutes(time) for time in times} == times
    for time in ("2h", "0", "-5", ""):
        with pytest.raises(InputError):
            slurm_minutes(time)


@pytest.mark.parametrize("hours_run", [0, 2])
def test_a_job_is_requeued_when_preempted_or_out_of_time(cli, monkeypatch, tmp_path, hours_run):
    """Slurm itself is not here: submitit's own signal handler is given what was submitted."""
    submitit = pytest.importorskip("submitit")
    submitted, requeued = [], []

    def submit(executor, jobs):
        for job in jobs:
            job.set_timeout(executor.parameters["time"], executor.max_num_timeout)
        submitted.extend(jobs)
        raise submitit.core.utils.FailedJobError("not sent")

    monkeypatch.setattr(submitit.SlurmExecutor, "affinity", classmethod(lambda cls: 2))
    monkeypatch.setattr(submitit.SlurmExecutor, "_internal_process_submissions", submit)
    cli.refused("experiment", write("grid.toml", TOP), "--slurm-set", "time=2:00:00")
    node = SimpleNamespace(global_rank=0, _requeue=requeued.append)
    paths = SimpleNamespace(submitted_pickle=tmp_path / "job.pkl")
    job = pickle.loads(pickle.dumps(submitted[0]))
    handler = submitit.core.job_environment.SignalHandler(node, paths, job)
    handler._start_time -= hours_run * 3600
    with pytest.raises(SystemExit):
        handler.checkpoint_and_try_requeue(signal.SIGUSR2)
    assert len(requeued) == 1
    assert pickle.loads(paths.submitted_pickle.read_bytes()).result() is None
    assert "2 models, 1 to train" in cli("experiment", "grid.toml", "--dry-run").stdout
