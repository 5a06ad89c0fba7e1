"""Several annotators' sentences as one .cupt file, with `_` on the words in dispute."""

from collections.abc import Sequence
from itertools import groupby

from mwebench.base.faults import printable
from mwebench.base.sources import Source
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.annotations import Merged
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.identification.formats.registry import CUPT
from mwebench.tasks.identification.formats.rows import lines_of
from mwebench.tasks.identification.formats.scan import HEADER

_NAME = "merged.cupt"
_REMARK = b"# adjudication = "


def merged_file(datasets: Sequence[CorpusDataset], examples: Sequence[Merged]) -> bytes:
    """`examples` are in order of file and place. Each remark becomes a comment."""
    text = CorpusDataset(Source.from_bytes(_NAME, _joined(datasets, examples)), labels=False)
    agreed = [
        [MWE(m.words, None if m.category == UNLABELED else m.category) for m in one.agreed]
        for one in examples
    ]
    lines = lines_of(Source.from_bytes(_NAME, text.annotated_file(agreed)))
    words, column = text.corpus.words, CUPT.annotation_columns(text.corpus)
    comments: dict[int, bytes] = {}
    for one, start in zip(examples, words.starts.tolist(), strict=False):
        for position in one.open_positions:
            at = words.lines[start + position] - 1
            cells = lines[at].split(b"\t")
            cells[column] = [b"_"]
            lines[at] = b"\t".join(cells)
        # A range row or an empty node may come before the first word.
        first = int(words.lines[start]) - 1
        while lines[first - 1].strip() and not lines[first - 1].startswith(b"#"):
            first -= 1
        comments[first] = b"".join(_REMARK + printable(r).encode() + b"\n" for r in one.remarks)
    return (
        b"\n".join(comments.get(at, b"") + line for at, line in enumerate(lines)).rstrip() + b"\n\n"
    )


def _joined(datasets: Sequence[CorpusDataset], examples: Sequence[Merged]) -> bytes:
    """The sentences under one header. .cupt files with the same columns keep all their text."""
    parts = [
        (datasets[file], [one.place for one in own])
        for file, own in groupby(examples, key=lambda one: one.file)
    ]
    columns = {dataset.corpus.header for dataset, _ in parts}
    is_alike = len(columns) == 1
    lines: list[bytes] = []
    for dataset, places in parts:
        is_usual = dataset.corpus.header == CUPT.layout.columns
        if dataset.format is CUPT and (is_alike or is_usual):
            content = CUPT.select(dataset.sources[0], dataset.corpus, places)
        else:
            sentences, ids = dataset.examples(blind=True), dataset.sentence_ids()
            content = CUPT.write([sentences[at] for at in places], [ids[at] for at in places])
        lines += content.split(b"\n")[:-1]
    # The remarks of an earlier merge are about other annotations.
    kept = (line for line in lines if not (HEADER.match(line) or line.startswith(_REMARK)))
    return b"\n".join([lines[0], *kept, b""])
