"""Scoring each format, converting, and the other commands that read a file, at two sizes."""

import csv
import json
import random
import subprocess

from tests.helpers import read_sentences
from tests.speed import timing
from tests.speed.timing import DATA, MWEBENCH, report

FORMATS = ["cupt", "conllulex", "dimsum", "coam", "jsonl", "tags"]


def run(*arguments):
    subprocess.run([*MWEBENCH, *map(str, arguments)], check=True, capture_output=True)


def seconds(*arguments):
    return timing.command([*MWEBENCH, *arguments], 3)[0]


def corpora(folder, times):
    """STREUSLE's train, repeated, in every format; also as its MWEs' strings alone."""
    source = folder / "source.conllulex"
    source.write_bytes((DATA / "streusle/train/streusle.ud_train.conllulex").read_bytes() * times)
    for name in FORMATS:
        run("convert", source, "--to", name, "-o", folder / name)
    sentences = read_sentences(source)
    strings = (
        [" ".join(one.forms[word - 1] for word in mwe.words) for mwe in one.mwes]
        for one in sentences
    )
    (folder / "strings").write_text("".join(json.dumps({"mwes": one}) + "\n" for one in strings))
    return sum(map(len, sentences))


def tables(folder, rows):
    """SemEval's training rows, repeated with new IDs, and random labels for them."""
    with (DATA / "semeval-2022/SubTaskA/Data/train_zero_shot.csv").open(encoding="utf-8") as stream:
        header, *found = csv.reader(stream)
    rng = random.Random(0)
    with (folder / "gold.csv").open("w", encoding="utf-8", newline="") as stream:
        numbered = ([at, *found[at % len(found)][1:]] for at in range(rows))
        csv.writer(stream).writerows([["ID", *header[1:]], *numbered])
    labels = "".join(f"{at},{rng.randrange(2)}\n" for at in range(rows))
    (folder / "pred.csv").write_text(f"ID,Label\n{labels}")


def main(folder):
    for times in (1, 10):
        words = corpora(folder, times)
        timing.heading(f"Formats: {words:,} words, against a .cupt gold", ".cupt")
        gold = ["--gold", folder / "cupt"]
        baseline = seconds("score", folder / "cupt", *gold)
        for name in [*FORMATS, "strings"]:
            taken = seconds("score", folder / name, *gold)
            report(f"score {name}", taken, baseline, f"{1e6 * taken / words:.1f} µs a word")
        for name in FORMATS[1:]:
            taken = seconds("score", folder / name, "--gold", folder / name)
            report(f"score {name}, also as the gold", taken, baseline)
        for command in ("validate", "errors"):
            report(command, seconds(command, folder / "tags", *gold))
        report("compare two", seconds("compare", folder / "tags", folder / "dimsum", *gold))
        report("convert --onto", seconds("convert", folder / "tags", "--onto", folder / "cupt"))
        report("convert to tags", seconds("convert", folder / "cupt"))
        saving = ["score", folder / "tags", *gold, "--save", f"x{times}"]
        report("score --save", seconds(*saving))
        report("results verify", seconds("results", "verify", f"x{times}"))
        report("results export", seconds("results", "export", f"x{times}", folder / f"{times}.zip"))
        tables(folder, 4500 * times)
        taken = seconds("score", folder / "pred.csv", "--gold", folder / "gold.csv")
        report(f"score a CSV of {4500 * times:,} rows", taken)
