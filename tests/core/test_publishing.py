"""A paper's table and figure, and LaTeX that fits its page."""

import random
import re
import shutil
import statistics
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mwebench.render import charts
from mwebench.render.formats import render
from mwebench.render.table import Estimate, Interval, Percent, Table
from tests.helpers import AWKWARD_NAMES, cupt, random_corpus, toy_benchmark, write
from tests.toy import declare

FOURTEEN = "DE,EL,EU,FR,GA,HE,HI,IT,PL,PT,RO,SV,TR,ZH"
ACL_PAGE = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage{booktabs}
%s
\begin{document}
Text.
\input{tables}
\end{document}
"""


def save(cli, name, found, *options, gold="gold.cupt", size=40):
    """A system that finds the one MWE of the first `found` sentences, and nothing else."""
    for path, count in (("gold.cupt", size), ("pred.cupt", found)):
        sentences = [([f"w{at}", "b"], [((1, 2), "VID")] * (at < count)) for at in range(size)]
        write(path, cupt(sentences))
    cli("score", "pred.cupt", "--gold", gold, "--save", name, *options)


def f1(found, size=40):
    return 100 * 2 * found / (found + size)


def markdown_rows(text):
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return {cells[0]: cells[1:] for cells in (line[2:-2].split(" | ") for line in lines)}


def test_table_has_means_deviations_bold_and_marks(cli):
    for seed, found in enumerate([30, 32, 37]):
        save(cli, "seeded", found, "--system-seed", seed)
    save(cli, "close", 32)
    save(cli, "far", 5)
    text = cli("results", "table", "far", "seeded", "close", "--format", "markdown").stdout
    scores = [f1(30), f1(32), f1(37)]
    assert markdown_rows(text) == {
        "System": ["MWE-based"],
        "far": [f"{f1(5):.2f}†"],
        "seeded": [f"**{statistics.mean(scores):.2f} ± {statistics.stdev(scores):.2f}**"],
        "close": [f"{f1(32):.2f}"],
    }
    assert "over 3 seeds" in text


def test_the_caption_names_a_language_with_fewer_seeds(cli):
    options = ["--benchmark", declare(["AA", "BB"]), "--save", "x", "--system-seed"]
    for code, seed in (("AA", 0), ("AA", 1), ("BB", 0)):
        cli("score", f"task/{code}/test.cupt", *options, seed)
    assert "2 for AA and 1 for BB" in cli("results", "table", "x").stdout
    assert "approximate" not in cli("results", "table", "x", "--lang", "AA").stdout


def test_marks_are_those_of_compare_and_figures_those_of_the_ranking(cli):
    names, options = ["linker", "mtlb-struct", "lexicon"], ["--benchmark", "parseme-1.1"]
    tested = [*options, "--resamples", 300]
    rows = cli.json("results", "table", *names, *tested, "--lang", "EN,HR")["rows"]
    for column, languages in {"EN": "EN", "HR": "HR", "ALL": "EN,HR"}.items():
        own = {row["name"]: row for row in rows if row["language"] == column}
        (ranking,) = cli.json("results", *options, "--lang", languages)["rankings"]
        ranked = {one["name"]: one["f1"] for one in ranking["entries"] if one["name"] in names}
        assert {name: row["f1"] for name, row in own.items()} == pytest.approx(ranked)
        best = max(ranked, key=ranked.get)
        for pair in cli.json("compare", *names, *tested, "--lang", languages)["pairs"]:
            if best in {pair["a"], pair["b"]}:
                (other,) = {pair["a"], pair["b"]} - {best}
                assert own[other]["p_adjusted"] == pair["p_adjusted"]


def test_a_published_row_has_its_source_and_no_average_of_languages_it_lacks(cli):
    arguments = ["lexicon", "Liu et al. 2021", "--benchmark", "parseme-1.1", "--format", "markdown"]
    text = cli("results", "table", *arguments).stdout
    assert markdown_rows(text)["Liu et al. 2021"] == ["**40.30**", "–", "–", "–", "–"]
    assert "Tanner and Hoffman 2023" in text


def test_a_metric_that_cannot_be_tested_says_so_in_the_caption(cli):
    arguments = ["linker", "lexicon", "--benchmark", "parseme-1.2", "--metric", "VID"]
    result = cli("results", "table", *arguments, "--format", "latex")
    assert "VID F1 were not tested" in result.stdout
    assert "dagger" not in result.stdout
    assert "mwebench" not in result.stdout
    assert "mwebench data fetch" in result.stderr


@pytest.mark.parametrize("command", [["table"], ["plot", "-o", "figure.svg"]])
def test_other_gold_or_seen_data_is_never_silently_side_by_side(cli, command):
    write("one.cupt", cupt([(["w0", "b"], [((1, 2), "VID")])]))
    write("two.cupt", cupt([(["w1", "b"], [((1, 2), "VID")])]))
    save(cli, "a", 30, "--train", "one.cupt")
    save(cli, "b", 20, "--train", "two.cupt")
    save(cli, "c", 10, gold="pred.cupt")
    assert "different" in cli.refused("results", *command, "a", "c")
    assert "seen data" in cli.refused("results", *command, "a", "b", "--metric", "unseen")
    assert not Path("figure.svg").exists()
    assert "seen data differs" in cli("results", *command, "a", "b").output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["linkr"], "Did you mean 'linker'"),
        (["linker", "lexicon"], "Choose one with --benchmark"),
        (["linker", "span"], "no split in common"),
        (["linker", "--benchmark", "parseme-1.2", "--lang", "DE"], "none of these systems has DE"),
        (["linker", "--benchmark", "parseme-1.2", "--metric", "XYZ"], "has a score on mwe:XYZ"),
        (["span", "--benchmark", "semeval-2022-one-shot", "--split", "test"], "no scores"),
    ],
)
def test_a_table_that_cannot_be_made_is_refused(cli, arguments, message):
    assert message in cli.refused("results", "table", *arguments)


def texts_of(svg):
    return [one.text for one in ElementTree.fromstring(svg).iter() if one.tag.endswith("text")]


def test_plot_is_in_rank_order_and_names_stay_text(cli):
    names = ["<script>&", *AWKWARD_NAMES]
    for at, name in enumerate(names):
        save(cli, name, 10 + at)
    cli("results", "plot", *names, "-o", "figure.svg")
    expected = [text for at in range(4, -1, -1) for text in (names[at], f"{f1(10 + at):.1f}")]
    assert texts_of(Path("figure.svg").read_text())[:10] == expected
    assert ".pdf, .svg or .png" in cli.refused("results", "plot", names[0], "-o", "paper.tex")


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("a.PNG", b"\x89PNG")])
def test_plot_as_pdf_and_png(cli, name, start):
    pytest.importorskip("vl_convert")
    cli("results", "plot", "lexicon", "--benchmark", "parseme-1.1", "--by-language", "-o", name)
    assert Path(name).read_bytes().startswith(start)


def test_points_and_intervals_lie_where_the_axis_says():
    rng = random.Random(0)
    for _ in range(200):
        low, value, high = sorted(rng.choice([0, 1, rng.random(), 0.5]) for _ in range(3))
        chart = charts.intervals([charts.Point("x", value, (low, high))], "F1")
        shapes = [one.attrib | {"text": one.text} for one in ElementTree.fromstring(chart.svg())]
        ticks = [
            (float(s["x"][:-1]), int(s["text"])) for s in shapes if s.get("text-anchor") == "middle"
        ]
        (left, first), (right, last) = ticks[0], ticks[-1]
        assert 0 <= first <= 100 * low <= 100 * high <= last <= 100
        bar = next(one for one in shapes if one.get("stroke-width") == "3")
        dot = next(one for one in shapes if "cx" in one)
        places = [float(x[:-1]) for x in (bar["x1"], dot["cx"], bar["x2"])]
        read = [first + (x - left) / (right - left) * (last - first) for x in places]
        assert read == pytest.approx([100 * low, 100 * value, 100 * high], abs=0.02)


def random_table(rng):
    def text():
        words = (
            rng.choices("WMmiab_&%$#{}[]\\~^<>|-+@é0", k=rng.choice([1, 4, 9, 40])) for _ in "abc"
        )
        return " ".join(map("".join, words))[: rng.choice([3, 20, 100])]

    kinds = [
        text,
        lambda: Percent(rng.uniform(-1, 1), signed=True),
        lambda: Interval(-1, 1, signed=True),
        lambda: Estimate(rng.choice([0.05, 1]), 0.25, "†", True),
        lambda: rng.randrange(10**7),
    ]
    columns = [text, *rng.choices(kinds, k=rng.choice([1, 3, 16]))]
    rows = [[make() for make in columns] for _ in range(rng.choice([0, 3, 30]))]
    return Table(text(), [text() for _ in columns], rows, [text(), text()])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_fits_an_acl_page(cli):
    codes = FOURTEEN.split(",")
    names = ["a system with a rather long name (large, pooled)", "b_2"]

    def corpus(seed, code):
        return cupt(random_corpus(seed, 12, codes.index(code))).replace("打", "z")

    toy = [
        "--benchmark",
        toy_benchmark("toy", lambda code, _: corpus(0, code), codes),
        "--split",
        "test",
    ]
    for at, name in enumerate(names):
        for seed in (0, 1):
            for code in codes:
                write(f"out/{code}/test.system.cupt", corpus(at + seed, code))
            cli("score", "out", *toy, "--save", name, "--system-seed", seed)
    four = ["linker", "linker (large, pooled)", "lexicon", "--benchmark", "parseme-1.1"]
    quickly = ["--metric", "mwe", "--metric", "token", "--resamples", 100]
    commands = [
        ["results"],
        ["results", "--benchmark", "parseme-1.2", "--lang", FOURTEEN],
        ["results", "table", *four, *quickly],
        ["results", "table", *names, *quickly],
        ["results", "table", "MTLB-STRUCT", "ERMI", "Seen2Seen", "--benchmark", "parseme-1.2"],
        ["compare", *four, *quickly],
        ["score", "out", *toy],
        ["errors", "out", *toy],
        ["data", "list"],
    ]
    texts = [cli(*command, "--format", "latex").stdout for command in commands]
    assert all(re.search(rf"& {code} [&\\]", texts[3]) for code in codes)
    assert texts[2].count(r"\begin{tabular}") == 1
    captions = re.findall(r"\\caption.*", "".join(texts))
    assert not [one for one in captions if re.search(r"mwebench |-\{\}-", one)]
    rng = random.Random(0)
    texts.append(render([random_table(rng) for _ in range(30)], "latex"))
    write("tables.tex", "\\clearpage\n".join(texts))
    has_times = subprocess.run(["kpsewhich", "ptmr7t.tfm"], capture_output=True).returncode == 0
    for font in ("", r"\usepackage{times}") if has_times else ("",):
        write("paper.tex", ACL_PAGE % font)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper"]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
        assert not re.findall("Overfull.*|.*too large.*", run.stdout)


def test_a_split_table_keeps_every_cell_beside_its_name():
    rows = [[f"r{row}", *(1000 * row + column for column in range(30))] for row in range(100)]
    text = render([Table("Wide", ["Name", *map(str, range(30))], rows)], "latex")
    found = {}
    for name, cells in re.findall(r"^(r\d+) & (.*) \\\\$", text, re.MULTILINE):
        found.setdefault(name, []).extend(int(at.replace(",", "")) for at in cells.split(" & "))
    assert found == {row[0]: row[1:] for row in rows}
    assert text.count(r"\begin{tabular}") > text.count(r"\caption") > 1
