"""Real system outputs give the published numbers."""

import csv
import re

import pytest

from mwebench.benchmarks.declaration import builtin
from mwebench.results.catalogue import Catalogue
from mwebench.results.ranking import rank_boards
from tests.helpers import DATA, GA_SYSTEMS, OUTPUTS, ga_output, needs_data

SLICES = {
    "Seen-in-traindev": "seen",
    "Unseen-in-traindev": "unseen",
    "Variant-of-traindev": "variant",
    "Identical-to-traindev": "identical",
}


@pytest.mark.parametrize("system", GA_SYSTEMS)
def test_irish(cli, real, system):
    result = cli("score", ga_output(system), "--format", "official")
    assert result.stdout == (OUTPUTS / system / "GA" / "results.txt").read_text().replace(
        "traindev", "train"
    )
    assert "parseme-1.2 GA test" in result.stderr


@pytest.mark.parametrize(
    "system", ["ERMI.closed", "MTLB-STRUCT.open", "Seen2Seen.closed", "TRAVIS-mono.open"]
)
def test_german_without_its_training_data(cli, real, system):
    result = cli("score", OUTPUTS / system / "DE" / "test.system.cupt", "--format", "official")
    assert (
        result.stdout
        == (OUTPUTS / system / "DE" / "results.txt").read_text().split("## Whether seen")[0]
    )
    assert "Seen and unseen scores are left out" in result.stderr


@needs_data
def test_all_official_averages():
    checked, rankings = 0, {}
    for path in OUTPUTS.glob("*/ave-results.txt"):
        pattern = r"\* (?:(\S+): )?(MWE|Tok)-based: P=(\S+) R=(\S+) F=(\S+)"
        for name, level, *figures in re.findall(pattern, path.read_text()):
            level = {"MWE": "mwe", "Tok": "token"}[level]
            metric = f"{level}:{name}" if name[:2].isupper() else SLICES.get(name, name or level)
            if metric not in rankings:
                (rankings[metric],) = rank_boards(
                    Catalogue(), "parseme-1.2", "test", metric, builtin()["parseme-1.2"].languages
                )
            scores = {one.entry.name: one.score[:3] for one in rankings[metric].reported}
            found = scores.get(path.parent.name.split(".")[0], (0, 0, 0))
            assert found == pytest.approx(list(map(float, figures)), abs=0.00015), (path, metric)
            checked += 1
    assert checked == 252


def test_folder_of_languages(cli, real):
    folder = OUTPUTS / "MTLB-STRUCT.open"
    (result,) = cli.json("score", folder)["results"]
    precision, recall = (
        sum(
            int(a) / int(b)
            for code in ("DE", "GA")
            for a, b in [
                re.search(
                    rf"{key}=(\d+)/(\d+)", (folder / code / "results.txt").read_text()
                ).groups()
            ]
        )
        / 2
        for key in "PR"
    )
    assert result["scores"]["mwe"]["f1"] == pytest.approx(
        2 * precision * recall / (precision + recall)
    )
    assert result["coverage"] == {"scored": 2, "of": 14}
    # The mean of 0.7711 and 0.3772, as the two results.txt round them.
    text = cli("score", folder, "--format", "official").stdout
    assert "* MWE-based: P=0.5741 R=0.5012" in text
    assert re.search(r"\* IAV: MWE-based: .* @\(1/14\)", text)
    assert list(cli.json("score", folder, "--lang", "ga")["results"][0]["languages"]) == ["GA"]


def test_semeval(cli, real):
    folder = DATA / "system-outputs" / "semeval-2022"
    for row in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        lines = cli("score", folder / row["file"], "--format", "official").stdout.splitlines()
        assert lines[0] == "Settings\tLanguages\tF1 Score (Macro)"
        found = {tuple(line.split("\t")[:2]): float(line.split("\t")[2]) for line in lines[1:]}
        for column, languages in (("EN", "EN"), ("PT", "PT"), ("ALL", "EN,PT")):
            assert found[row["setting"], languages] == pytest.approx(float(row[column]), abs=1e-6)
