"""The files in tests/cases: each scores as the official script has it, or is refused."""

import pytest

from tests.helpers import CASES

CUPT, CSV = CASES / "cupt", CASES / "csv"
TOLD = {
    "sentences-swapped.cupt": ['line 4: "We" where the gold has "She"'],
    "word-changed.cupt": ['line 30: "beens" where the gold has "beans"'],
    "word-missing.cupt": ['line 10: "." where the gold has "shower"'],
    "sentence-missing.cupt": ["3 sentences where the gold has 4"],
    "sentence-extra.cupt": ["5 sentences where the gold has 4"],
    "blind.cupt": ["no predictions: this is the blind file"],
    "bio-tags.cupt": ['line 28: "B-VID"', "N:CATEGORY"],
    "ten-columns.cupt": ["no PARSEME:MWE column: this is plain CoNLL-U"],
    "spaces-for-tabs.cupt": ["columns must be separated by tabs"],
    "cut-off.cupt": ["line 30: too few columns"],
    "latin-1.cupt": ["line 14: the file is not UTF-8"],
    "empty.cupt": ["the file is empty"],
    "wrong-rows-deleted.csv": ["IDs 52 and 47 have no prediction"],
    "duplicate-id.csv": ["ID 52 is on lines 3 and 10"],
    "unknown-id.csv": ["line 10: ID 99 is not in the gold"],
    "label-2.csv": ["line 4: the label must be 0 or 1"],
    "probabilities.csv": ["line 2: the label must be 0 or 1"],
    "one-blank-label.csv": ["line 4", "has no label"],
    "no-label-column.csv": ["no Label column"],
    "template.csv": ["no predictions: this is the empty template"],
}


def official(cli, folder, prediction):
    files = ["--gold", folder / "gold.cupt", "--train", folder / "seen.cupt"]
    return cli("score", "--pred", prediction, *files, "--format", "official").stdout


@pytest.mark.parametrize("case", ["cupt", "random-1", "random-2"])
@pytest.mark.parametrize("chunk", [50, 1 << 20])
def test_official_text(cli, case, chunk, monkeypatch):
    monkeypatch.setattr(
        "mwebench.identification.scan.CHUNK_BYTES", chunk * (1 if case == "cupt" else 20)
    )
    folder = CASES / case
    assert official(cli, folder, folder / "pred.cupt") == (folder / "expected.txt").read_text()


@pytest.mark.parametrize("path", sorted(CUPT.glob("same-score/*")), ids=lambda path: path.name)
def test_cupt_as_people_save_it(cli, path):
    assert official(cli, CUPT, path) == (CUPT / "expected.txt").read_text()


@pytest.mark.parametrize(
    "path", [CSV / "pred.csv", *sorted(CSV.glob("same-score/*"))], ids=lambda path: path.name
)
def test_csv_as_people_save_it(cli, path):
    (result,) = cli.json("score", path, "--gold", CSV / "gold.csv")["results"]
    found = [result["languages"]["EN"], result["languages"]["PT"], result["scores"]]
    expected = (CSV / "expected.tsv").read_text().split()[3:]
    assert [f"{scores['macro']['f1']:.6f}" for scores in found] == expected


@pytest.mark.parametrize("command", ["score", "validate"])
@pytest.mark.parametrize("path", sorted(CASES.glob("*/refused/*.c*")), ids=lambda path: path.name)
def test_refused(cli, command, path):
    result = cli(command, path, "--gold", path.parents[1] / f"gold{path.suffix}", status=1)
    assert not result.stdout
    for words in [path.name, *TOLD[path.name]]:
        assert words in result.stderr
