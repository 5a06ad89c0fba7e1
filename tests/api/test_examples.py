"""The examples run as they are shipped, on a toy benchmark."""

import re
import runpy
import sys

import nbclient
import nbformat
import pytest

from tests import tiny
from tests.helpers import ROOT, toy_benchmark

SIZES = {"train": 64, "dev": 16, "test": 24}


@pytest.fixture
def toy(cli):
    """Its gold is saved as the baseline `oracle`. Test has an MWE past the encoder's 64 pieces."""

    def corpus(language, split):
        text = tiny.cupt(SIZES[split], SIZES[split])
        words = [("\u200b", "*"), *[("dog", "*")] * 70, ("give", "1:VPC.full"), ("up", "1")]
        rows = (
            f"{at}\t{w}\t{w}\tX\t_\t_\t0\tdep\t_\t_\t{c}\n" for at, (w, c) in enumerate(words, 1)
        )
        return text + "".join(rows) + "\n" if split == "test" else text

    declared = toy_benchmark("toy", corpus, ["AA"]).resolve()
    cli("score", "toy/AA/test.cupt", "--benchmark", declared, "--save", "oracle")
    return str(declared)


def test_the_trainers_last_score_is_that_of_the_written_file(
    toy, cli, tmp_path, monkeypatch, capsys
):
    encoder = tiny.save_model(tmp_path / "bert")
    tokenizer = tiny.tokenizer()
    tokenizer.model_max_length = 64
    tokenizer.save_pretrained(encoder)
    options = f"--lang AA --epochs 3 --rate 0.01 --against oracle --encoder {encoder}".split()
    monkeypatch.setattr(sys, "argv", ["finetune.py", "--benchmark", toy, *options])
    found = runpy.run_path(str(ROOT / "examples" / "finetune.py"))
    printed = capsys.readouterr().out
    scores = re.findall(r"Seed (\d): test F1 (\S+)", printed)
    assert [seed for seed, _ in scores] == ["1", "2", "3"]
    assert found["output"].metrics["test_truncated"] == 1
    for seed, f1 in scores:
        cli("results", "export", "my-tagger", f"{seed}.cupt", "--system-seed", seed)
        (result,) = cli.json("score", f"{seed}.cupt", "--gold", "toy/AA/test.cupt")["results"]
        assert result["scores"]["mwe"]["f1"] == float(f1)
        assert 0.3 < float(f1) < 1
    assert "my-tagger" in printed.rpartition("Paired differences")[2]


def test_the_notebook_runs_and_shows_each_result(toy, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert cells[0].source.startswith("BENCHMARK, LANG, BASELINE = ")
    cells[0].source = f"BENCHMARK, LANG, BASELINE = {toy!r}, 'AA', 'oracle'"
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.data["text/html"] for cell in cells for out in cell.outputs if "data" in out]
    data, report, frame, errors, ranking, comparison = shown
    assert "lemmas" in data
    assert "MWE-based" in report
    assert "recall" in frame
    assert '<mark class="gold">' in errors
    assert ranking.index("oracle") < ranking.index("remembered")
    assert "ahead of remembered" in comparison
