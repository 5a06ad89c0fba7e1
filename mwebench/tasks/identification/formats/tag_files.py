"""A tagger's output: a word a line with its tag last, or a line of tags for each sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwebench.base.arrays import offsets_of, ranges, run_starts
from mwebench.base.faults import Fault, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification import tags
from mwebench.tasks.identification.answers import Answer, Answers
from mwebench.tasks.identification.corpus import NODE, Column, Corpus, Mwes
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.sentences import Sentence


class TagFile(CorpusFormat):
    """Columns are separated by tabs or, in a file with none, by spaces.

    The word is in the first column, or in the second if the first numbers the words.
    """

    name = "tags"
    suffixes = (".tags", ".bio", ".iob")

    def recognises(self, source: Source) -> bool:
        lines = source.head.decode("utf-8-sig", "replace").splitlines()[:200]
        last = [line.split()[-1] for line in lines if line.strip() and not line.startswith("#")]
        return 4 * sum(map(tags.is_tag, last)) > 3 * len(last)

    def read(self, source: Source, columns: Sequence[str]) -> Corpus | Answers:
        text = source.text()
        lines = [line.strip(" \t") for line in text.split("\n")]
        if not any(lines):
            raise refusal("the file is empty", "Check that it was written to the end.", source.name)
        opening = [line.split() for line in lines[:1000] if line and not line.startswith("# ")]
        if 10 * sum(all(map(tags.is_tag, cells)) for cells in opening) > 9 * len(opening) > 0:
            return _tags_alone(source.name, lines)
        return _words_and_tags(source.name, lines, "\t" if "\t" in text else None)

    def write(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> bytes:
        lines: list[str] = []
        for one in sentences:
            lines += map("\t".join, zip(one.forms, tags.encode(len(one), one.mwes), strict=True))
            lines.append("")
        return "\n".join([*lines, ""]).encode()


def _tags_alone(name: str, lines: Sequence[str]) -> Answers:
    rows = [(at, line.split()) for at, line in enumerate(lines, 1) if not line.startswith("# ")]
    remedy = "Give each word a tag such as B-VID, I-VID or O."
    if wrong := {tag for tag in {t for _, row in rows for t in row} if not tags.is_tag(tag)}:
        found = ((at, tag) for at, row in rows for tag in row if tag in wrong)
        refuse_any([Fault(f"{quoted(tag)} is not a tag", remedy, name, at) for at, tag in found])
    if any(len(row) > 1 for _, row in rows):
        return Answers(name, [Answer(tags=row, line=at) for at, row in rows if row])
    sentences: list[tuple[int, list[str]]] = []
    for (_, before), (at, row) in zip([(0, []), *rows], rows, strict=False):
        if row and not before:
            sentences.append((at, []))
        if row:
            sentences[-1][1].extend(row)
    return Answers(name, [Answer(tags=found, line=at) for at, found in sentences])


def _words_and_tags(name: str, lines: Sequence[str], separator: str | None) -> Corpus:
    usual = Counter(len(line.split(separator)) for line in lines[:1000] if line and line[0] != "#")
    width = max(max(usual, key=usual.__getitem__, default=2), 2)

    def is_comment(line: str) -> bool:
        cells = line.split(separator)
        return len(cells) != width or not tags.is_tag(cells[-1].strip())

    numbers = [
        at for at, line in enumerate(lines) if line and (line[0] != "#" or not is_comment(line))
    ]
    # Splitting from the right leaves a word with a space in it whole.
    rows = [lines[at].rsplit(separator, width - 1) for at in numbers]
    remedy = "Give each line a word and its tag, with the same columns throughout."
    refuse_any(
        [
            Fault(f"it has {len(row)} of {width} columns", remedy, name, at + 1)
            for at, row in zip(numbers, rows, strict=True)
            if len(row) < width
        ]
    )
    is_numbered = width > 2 and all(row[0][0].isdigit() for row in rows[:100]) and rows[0][0] == "1"
    if is_numbered and not all(row[0].isdigit() for row in rows):
        # The range rows and empty nodes of CoNLL-U are not words.
        numbers = [at for at, row in zip(numbers, rows, strict=True) if row[0].isdigit()]
        rows = [row for row in rows if row[0].isdigit()]
    if not rows:
        raise refusal("the file is empty", "Check that it was written to the end.", name)
    forms = Column.of([row[is_numbered].partition("\t")[0] for row in rows])
    blocks = np.cumsum([not line for line in lines])[numbers]
    sizes = np.diff(np.flatnonzero(run_starts(blocks)), append=len(rows))
    ids = ranges(np.ones_like(sizes), sizes) * NODE
    corpus = Corpus(
        name, offsets_of(sizes), ids, np.array(numbers) + 1, {"FORM": forms}, Mwes.of([])
    )
    if width > 2 and all(tags.is_tag(row[-2]) for row in rows[:100]):
        corpus = replace(corpus, notes=(f"{name} has several columns of tags; the last is read.",))
    tagged = [at for at, row in enumerate(rows) if row[-1] != "O"]
    return tags.with_tags(
        corpus, np.array(tagged, np.int64), [rows[at][-1].strip() for at in tagged]
    )
