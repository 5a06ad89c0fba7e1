"""Scoring, against merely parsing the same files with conllu."""

import re

import mwebench
from tests.helpers import read_corpus
from tests.speed import timing
from tests.speed.timing import DATA, GA, MWEBENCH, OUTPUTS, report


def repeated(source, times, target, change=bytes):
    header, _, body = source.read_bytes().partition(b"\n")
    body = change(body.rstrip(b"\n") + b"\n\n")
    with target.open("wb") as stream:
        stream.write(header + b"\n")
        for _ in range(times):
            stream.write(body)
    return target


def one_mwe_a_word(body):
    return re.sub(rb"(?m)^(\d+)(\t.*\t)[^\t\n]+$", rb"\1\2\1:VID", body)


def inputs(folder, language, system, scale, change=bytes):
    corpus = DATA / "parseme" / "1.2" / language
    output = OUTPUTS / system / language / "test.system.cupt"
    return (
        repeated(corpus / "test.cupt", 26 * scale, folder / "gold.cupt"),
        repeated(output, 26 * scale, folder / "pred.cupt", change),
        repeated(corpus / "dev.cupt", 30 * scale, folder / "seen.cupt"),
    )


def score(files, runs):
    gold, prediction, seen = files
    return timing.command([*MWEBENCH, "score", prediction, "--gold", gold, "--train", seen], runs)


def main(folder):
    timing.heading("Scoring", "conllu")
    output = OUTPUTS / "MTLB-STRUCT.open" / "GA" / "test.system.cupt"
    baseline = timing.ga_baseline()
    report("GA, recognised", timing.command([*MWEBENCH, "score", output], 11)[0], baseline)
    files = ["--gold", GA / "test.cupt", "--train", GA / "train.cupt", "--train", GA / "dev.cupt"]
    report("GA, --gold", timing.command([*MWEBENCH, "score", output, *files], 11)[0], baseline)
    scorer = mwebench.Scorer(benchmark="parseme-1.2", lang="GA", split="test")
    corpus = read_corpus(output).corpus
    lists = corpus.as_lists(corpus.mwes)
    report("GA, Scorer in memory", timing.call(lambda: scorer.score(lists), 21), baseline)
    sheet = DATA / "system-outputs" / "semeval-2022" / "hyu-03.csv"
    report("SemEval eval, both settings", timing.command([*MWEBENCH, "score", sheet])[0])

    files = inputs(folder, "DE", "MTLB-STRUCT.open", 1)
    baseline = timing.conllu_baseline(files, 1)
    large, peak = score(files, 5)
    report("Large (DE x 26)", large, baseline, f"{peak:.0f} MB")
    seconds, peak = score(inputs(folder, "DE", "MTLB-STRUCT.open", 1, one_mwe_a_word), 1)
    report("Large, one MWE for every word", seconds, baseline, f"{peak:.0f} MB")
    files = inputs(folder, "GA", "MultiVitaminBooster.open", 1)
    report("GA x 26, a dense prediction", score(files, 3)[0], timing.conllu_baseline(files, 1))
    seconds, peak = score(inputs(folder, "DE", "MTLB-STRUCT.open", 10), 1)
    report("Ten times large", seconds, note=f"{seconds / large:.1f}x the time, {peak:.0f} MB")
