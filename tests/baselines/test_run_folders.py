"""`run --out` removes and overwrites only what it wrote, and finished runs stay finished."""

import dataclasses
import json
from pathlib import Path

import pytest

from mwebench import IDENTIFICATION
from mwebench_baselines.identification.most_frequent import MostFrequent
from mwebench_baselines.settings import setting
from mwebench_baselines.system import Recipe
from tests.helpers import SAMPLE, cupt, toy_benchmark, write

FILES = ["--train", SAMPLE / "train.cupt", "--test", SAMPLE / "gold.cupt", "--out", "out"]
PREDICTIONS = Path("out/predictions/test/test.system.cupt")


def contents(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("replace", [[], ["--replace"]])
@pytest.mark.parametrize("name", ["job.json", "model/weights.bin", PREDICTIONS.relative_to("out")])
def test_a_file_of_the_users_is_refused_before_training(cli, name, replace):
    write(Path("out") / name, '"mine"')
    before = contents()
    assert "Move it away" in cli.refused("run", "lexicon", *FILES, *replace)
    assert contents() == before


def test_replace_removes_the_old_run_and_nothing_else(cli):
    names = ["notes.txt", "checkpoints/mine.pt", "outputs/mine.json", "predictions/mine.cupt"]
    mine = [write(f"out/{name}", "{}") for name in names]
    cli("run", "lexicon", *FILES)
    assert "another run" in cli.refused("run", "most-frequent", *FILES)
    cli("run", "most-frequent", *FILES, "--replace")
    assert all(path.read_text() == "{}" for path in mine)
    assert {path.name for path in Path("out/model").iterdir()} == {"category.json", "system.json"}
    assert (
        cli("predict", "out", SAMPLE / "gold.cupt").stdout.count(":")
        >= PREDICTIONS.read_text().count(":")
        > 20
    )


def test_a_file_added_to_the_model_is_not_replaced(cli):
    cli("run", "lexicon", *FILES)
    write("out/model/README.md", "Mine.")
    before = contents()
    cli.refused("run", "most-frequent", *FILES, "--replace")
    assert contents() == before


def test_edited_predictions_are_not_overwritten(cli):
    cli("run", "lexicon", *FILES)
    write(PREDICTIONS, "corrected by hand")
    cli.refused("run", "lexicon", *FILES, "--replace")
    cli.refused("run", "most-frequent", *FILES, "--replace")
    assert PREDICTIONS.read_text() == "corrected by hand"


def test_predictions_for_another_file_need_replace(cli):
    cli("run", "lexicon", *FILES)
    before = PREDICTIONS.read_bytes()
    other = [*FILES, "--test", write("other.cupt", cupt([(["Other", "words"], [([1, 2], "VID")])]))]
    assert "--replace" in cli.refused("run", "lexicon", *other)
    assert PREDICTIONS.read_bytes() == before
    cli("run", "lexicon", *other, "--replace")
    assert "Other" in PREDICTIONS.read_text()


def test_a_run_of_several_models_keeps_the_predictions_of_one(cli):
    toy = toy_benchmark("task", lambda *part: cupt([([*part, "x"], [([2, 3], "VID")])]))
    cli("run", "lexicon", "--benchmark", toy, "--lang", "AA", "--out", "out")
    before = contents("out/predictions")
    cli.refused("run", "most-frequent", "--benchmark", toy, "--out", "out")
    assert contents("out/predictions") == before


def test_a_failed_replacement_leaves_the_old_run(cli, monkeypatch):
    cli("run", "lexicon", *FILES)
    before = contents()
    monkeypatch.setattr(MostFrequent, "fit", lambda *_: Path("missing").read_text())
    cli.refused("run", "most-frequent", *FILES, "--replace")
    assert contents() == before


def test_ids_and_hashes_are_those_of_the_last_release(cli):
    cli("run", "lexicon", *FILES)
    details = json.loads(Path("out/model/system.json").read_text())["details"]
    assert (details["job"], details["training"][0]["hash"]) == ("77dafea59653", "3cc4e47336e0")
    (output,) = Path("out/outputs").iterdir()
    output.rename(output.with_stem("9938eb42d00a"))
    assert "Reusing the finished run" in cli("run", "lexicon", *FILES).stderr


def test_a_folder_of_the_last_release_is_reused_and_loses_nothing(cli):
    cli("run", "lexicon", *FILES)
    (output,) = Path("out/outputs").iterdir()
    saved, expected = json.loads(output.read_text()), PREDICTIONS.read_text()
    write(output, json.dumps(saved | {"details": saved["details"] | {"version": "0.2.0"}}))
    Path("out/predictions/.mwebench-files.json").unlink()
    write(PREDICTIONS, "as it was")
    assert "Reusing the finished run" in cli("run", "lexicon", *FILES).stderr
    assert PREDICTIONS.read_text() == expected
    assert Path("out/predictions.old/test/test.system.cupt").read_text() == "as it was"


def test_a_new_setting_at_its_default_trains_nothing_again(cli, monkeypatch):
    def run(*fields, options=()):
        config = dataclasses.make_dataclass("Config", fields, frozen=True)
        recipe = Recipe("mine", IDENTIFICATION, "", config, MostFrequent)
        monkeypatch.setattr("mwebench_baselines.system.recipes", lambda: [recipe])
        return cli("run", "mine", *FILES[:-2], *options).stderr

    def fields():
        return ("old", int, setting(1, "")), ("new", int, setting(0, "", since=(9, 0)))

    run(fields()[0])
    said = run(*fields())
    assert "Reusing the finished run" in said
    assert "mine (own files) for" in said
    assert "Reusing" not in run(*fields(), options=["--set", "new=1"])


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("system.json", lambda about: []),
        ("system.json", lambda about: about | {"task": 3}),
        ("system.json", lambda about: about | {"task": "parsing"}),
        ("system.json", lambda about: about | {"format_version": []}),
        ("system.json", lambda about: about | {"config": {"threshold": []}}),
        ("system.json", lambda about: about | {"details": {"languages": "GA"}}),
        ("lexicon.json", lambda parts: [*parts[:2], {"bias": "high"}]),
        ("plain.json", lambda plain: 3),
    ],
)
def test_a_damaged_model_is_refused(cli, name, change):
    cli("run", "lexicon", *FILES)
    path = Path("out/model", name)
    write(path, json.dumps(change(json.loads(path.read_text()))))
    cli.refused("predict", "out", SAMPLE / "gold.cupt")
