"""The Python API: tags in memory beside seqeval's report, and each other call, at two sizes."""

import sys
import warnings

import numpy as np
import pandas as pd
from seqeval.metrics import classification_report

import mwebench
from tests.speed import timing
from tests.speed.timing import GA, OUTPUTS, call, report


def repeated(path, times, target):
    header, body = path.read_text(encoding="utf-8").split("\n", 1)
    target.write_text(f"{header}\n{body * times}", encoding="utf-8")
    return target


def plain(data):
    """Tags that seqeval reads too: it knows no gaps and no overlaps."""
    return [[tag if tag[0] in "BI" and ";" not in tag else "O" for tag in one.tags] for one in data]


def as_output(data):
    """The gold's own tags as logits, and as the labels that a model was shown."""
    given = np.full((len(data), max(map(len, data))), -100)
    for row, one in zip(given, data, strict=True):
        row[: len(one)] = list(map(data.labels.index, one.tags))
    return np.eye(len(data.labels), dtype=np.float32)[given.clip(0)], given


def at_size(folder, times):
    gold = repeated(GA / "test.cupt", times, folder / "gold.cupt")
    output = repeated(OUTPUTS / "MTLB-STRUCT.open/GA/test.system.cupt", times, folder / "out.cupt")
    data, system = mwebench.dataset(gold), mwebench.dataset(output)
    truth, tags = plain(data), plain(system)
    timing.heading(f"Python: {len(data):,} sentences", "seqeval")
    with warnings.catch_warnings(action="ignore"):
        baseline = call(lambda: classification_report(truth, tags), 3)
    scorer = mwebench.Scorer(gold, train=[GA / "train.cupt", GA / "dev.cupt"])
    series = pd.Series(tags)
    report("Scorer.score, tags, with intervals", call(lambda: scorer.score(tags)), baseline)
    report("Scorer.score, a Series of tags", call(lambda: scorer.score(series)), baseline)
    report("score, reading the gold too", call(lambda: mwebench.score(tags, gold)), baseline)
    gappy = mwebench.dataset(gold, scheme="gappy")
    metrics, logits = mwebench.compute_metrics(gappy), as_output(gappy)
    report("compute_metrics, from logits", call(lambda: metrics(logits)), baseline)
    strings = [[" ".join(one.words[w - 1] for w in m.words) for m in one.mwes] for one in system]
    report("Scorer.score, strings", call(lambda: scorer.score(strings)))
    report("dataset", call(lambda: mwebench.dataset(gold), 3))
    report("dataset to a frame", call(data.to_frame, 3))
    report("errors, shown", call(lambda: mwebench.errors(tags, gold)._repr_html_(), 3))
    report("save", call(lambda: mwebench.save(tags, f"python x{times}", gold=gold), 1))


def main(folder):
    for times in (1, 10):
        at_size(folder, times)
    timing.heading("Python: starting", "")
    report("rank, shown", call(lambda: mwebench.rank("parseme-1.2")._repr_html_(), 3))
    for code in ("import mwebench", "import mwebench; mwebench.score"):
        report(code, timing.command([sys.executable, "-c", code])[0])
