"""What a released version stored still opens. `tests/released` holds files that each wrote."""

import csv
import io
import json
import shutil

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.parametrize(
    "old", sorted((ROOT / "tests" / "released").iterdir()), ids=lambda path: path.name
)


def standings(results):
    return {
        entry["name"]: (entry["f1"], entry["system"])
        for ranking in results["rankings"]
        for entry in ranking["entries"]
    }


def test_store(cli, home, old):
    home.mkdir()
    shutil.copy(old / "results.sqlite", home)
    before = standings(json.loads((old / "results.json").read_text()))
    assert standings(cli.json("results", "--mine")) == before
    # Both were perfect, and saying so needs the stored predictions and gold.
    for name in before:
        assert cli("errors", name).output.startswith("0 mistakes")


def test_entry_folder(cli, old):
    cli("results", "import", old / "entries")
    ((name, found),) = standings(cli.json("results", "--mine")).items()
    assert found == standings(json.loads((old / "results.json").read_text()))[name]


def test_lexicon_model(cli, old):
    found = cli("predict", old / "models" / "lexicon", old / "text.cupt").stdout
    assert found == (old / "lexicon.cupt").read_text()


def test_span_model(cli, old):
    def probabilities(text):
        return [float(row["Probability"]) for row in csv.DictReader(io.StringIO(text))]

    found = cli("predict", old / "models" / "span", old / "uses.csv").stdout
    assert probabilities(found) == pytest.approx(
        probabilities((old / "span.csv").read_text()), abs=0.01
    )
