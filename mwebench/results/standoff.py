"""Predictions and counts as lines of text that hold nothing of the corpus.

A prediction is `sentence, word IDs, category`, or `ID, label`. A count is `slice, unit, correct,
predicted, gold`. Only the headline slices are kept unit by unit; the unit of a total is `*`.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from mwebench.counts import Counts, Triple
from mwebench.faults import refusal, refuse_any
from mwebench.identification import gold as cupt
from mwebench.identification.align import align_lists
from mwebench.identification.corpus import MWE
from mwebench.idiomaticity import gold as sheet
from mwebench.idiomaticity.submission import from_mapping
from mwebench.metrics import Task

Gold = cupt.Gold | sheet.Gold
Alignment = cupt.Alignment | sheet.Alignment

TOTAL = -1
_UNITS = "units"


def write_predictions(alignment: Alignment) -> str:
    if isinstance(alignment, cupt.Alignment):
        return write_mwes(alignment.gold.corpus.as_lists(alignment.predicted.mwes))
    ids = (use.id for use in alignment.gold.uses)
    return write_labels(zip(ids, alignment.predicted.tolist(), strict=True))


def write_mwes(sentences: Iterable[Iterable[MWE]]) -> str:
    return "".join(
        f"{number}\t{','.join(map(str, mwe.words))}\t{mwe.category or ''}\n"
        for number, mwes in enumerate(sentences, 1)
        for mwe in mwes
    )


def write_labels(labels: Iterable[tuple[str, int]]) -> str:
    ordered = sorted(labels, key=lambda row: (len(row[0]), row[0]))
    return "".join(f"{key}\t{label}\n" for key, label in ordered)


def read_mwes(text: str, sentences: int) -> list[list[MWE]]:
    lists: list[list[MWE]] = [[] for _ in range(sentences)]
    for line in text.split("\n")[:-1]:
        number, words, category = [*line.split("\t"), "", ""][:3]
        if not (number.isdecimal() and 1 <= int(number) <= sentences):
            raise refusal(f"a prediction is for sentence {number[:20]} of {sentences:,}")
        lists[int(number) - 1].append(MWE(tuple(words.split(",")), category or None))
    return lists


def read_labels(text: str) -> dict[str, str]:
    return dict(line.rpartition("\t")[::2] for line in text.split("\n")[:-1])


def align(gold: Gold, text: str) -> Alignment:
    if isinstance(gold, cupt.Gold):
        return gold.match(align_lists(gold.corpus, read_mwes(text, len(gold.corpus))))
    submission = from_mapping(read_labels(text), None)
    refuse_any(submission.faults_against({use.id for use in gold.uses}))
    return gold.match(submission.labels)


def counts_text(counts: Iterable[Triple]) -> str:
    """Each seed's `correct/predicted/gold`, with spaces between."""
    return " ".join("/".join(map(str, triple)) for triple in counts)


@lru_cache(maxsize=1 << 16)
def parse_counts(text: str) -> tuple[Triple, ...]:
    seeds = (part.split("/") for part in text.split())
    return tuple((int(correct), int(predicted), int(gold)) for correct, predicted, gold in seeds)


def write_counts(task: Task, counts: Counts) -> str:
    by_unit = {name for metric in task.headline for name in task.slices(metric)}
    lines = [f"{_UNITS}\t{counts.units}\t\t\t"]
    for name in sorted(counts.rows, key=task.order):
        if name in by_unit and len(counts.rows[name]):
            lines += [
                f"{name}\t{unit + 1}\t{c}\t{p}\t{g}" for unit, c, p, g in counts.rows[name].tolist()
            ]
        else:
            lines.append("\t".join(map(str, [name, "*", *counts.totals[name]])))
    return "\n".join(lines) + "\n"


def read_counts(text: str, words: str) -> Counts:
    """Raises ValueError if the text is malformed."""
    first, *lines = text.split("\n")[:-1]
    units = int(first.removeprefix(_UNITS))
    rows: dict[str, list[tuple[int, ...]]] = {}
    for line in lines:
        name, unit, correct, predicted, gold = line.split("\t")
        row = (TOTAL if unit == "*" else int(unit) - 1, int(correct), int(predicted), int(gold))
        if not (
            TOTAL <= row[0] < units < 1 << 27 and 0 <= row[1] <= min(row[2:]) <= max(row) < 1 << 40
        ):
            raise ValueError(f"impossible counts in {name}")
        rows.setdefault(name, []).append(row)
    return Counts(words, units, {name: np.array(found) for name, found in rows.items()})
