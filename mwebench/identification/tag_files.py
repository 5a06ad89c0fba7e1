"""Convert between .cupt and a tagger's output: a word and its tag a line, or only the tags."""

import unicodedata
from typing import NamedTuple

from mwebench.faults import Fault, counted, quoted, refusal, refuse_any
from mwebench.identification import tags
from mwebench.identification.scan import MWE_COLUMN
from mwebench.identification.sentences import read_for_systems, sentences_of, with_file_ids
from mwebench.identification.write import with_mwes
from mwebench.sources import Source


class _Row(NamedTuple):
    line: int
    form: str | None
    tag: str


def to_tags(source: Source) -> tuple[str, int]:
    """A word and its tag a line, and how many MWEs the tags fail to express."""
    lines, lost = [], 0
    for sentence in sentences_of(read_for_systems(source)):
        found = tags.encode(len(sentence), sentence.mwes)
        lost += len({m.words for m in sentence.mwes} - {m.words for m in tags.decode(found)[0]})
        lines += [f"{form}\t{tag}\n" for form, tag in zip(sentence.forms, found, strict=True)]
        lines.append("\n")
    return "".join(lines), lost


def to_cupt(source: Source, onto: Source | None) -> tuple[bytes, int]:
    """The tags as MWEs, on the words of `onto` or their own, and how many tags were dropped."""
    sentences = _read(source)
    onto = onto or _bare_cupt(source.name, sentences)
    corpus = read_for_systems(onto)
    remedy = "Give one tag for each word, with a blank line after each sentence."
    faults = []
    if len(sentences) != len(corpus):
        cause = f"{counted(len(sentences), 'sentence')} where {onto.name} has {len(corpus):,}"
        faults.append(Fault(cause, remedy, source.name))
    for number, (rows, sentence) in enumerate(
        zip(sentences, sentences_of(corpus), strict=False), 1
    ):
        wrong = [
            (row.line, f"{quoted(row.form)} where {onto.name} has {quoted(form)}")
            for row, form in zip(rows, sentence.forms, strict=False)
            if row.form is not None and _normal(row.form) != _normal(form)
        ]
        if len(rows) != len(sentence):
            cause = f"sentence {number:,} has {counted(len(rows), 'tag')} for {len(sentence)} words"
            wrong.append((rows[0].line, cause))
        if wrong:
            faults.append(Fault(wrong[0][1], remedy, source.name, wrong[0][0]))
            break
    refuse_any(faults)
    decoded = [tags.decode([row.tag for row in rows]) for rows in sentences]
    mwes = with_file_ids(corpus, [found for found, _ in decoded])
    return with_mwes(onto, corpus, mwes), sum(dropped for _, dropped in decoded)


def _normal(form: str) -> str:
    return unicodedata.normalize("NFC", " ".join(form.split()))


def _read(source: Source) -> list[list[_Row]]:
    try:
        text = source.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        at = error.object.count(b"\n", 0, error.start) + 1
        raise refusal("the file is not UTF-8", "Save it as UTF-8.", source.name, at) from error
    lines = [line.strip() for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")]
    words = [line.split() for line in lines]
    if any(len(cells) > 2 for cells in words) and all(tags.is_tag(c) for w in words for c in w):
        return [
            [_Row(at, None, tag) for tag in cells] for at, cells in enumerate(words, 1) if cells
        ]
    sentences: list[list[_Row]] = [[]]
    faults = []
    for number, (line, cells) in enumerate(zip(lines, words, strict=True), 1):
        if not line:
            sentences.append([])
        elif tags.is_tag(cells[-1]) and not (line.startswith("# ") and len(cells) > 2):
            columns = line.split("\t") if "\t" in line else line.rsplit(None, 1)
            numbered = len(columns) > 2 and columns[0] == str(len(sentences[-1]) + 1)
            form = columns[numbered] if len(columns) > 1 else None
            sentences[-1].append(_Row(number, form, cells[-1]))
        elif not line.startswith("#") or "\t" in line:
            remedy = "End each line with a tag such as B-VID, I-VID, o-VID or O."
            faults.append(Fault(f"{quoted(cells[-1])} is not a tag", remedy, source.name, number))
    refuse_any(faults)
    if not any(sentences):
        raise refusal("the file is empty", "Check that it was written to the end.", source.name)
    return list(filter(None, sentences))


def _bare_cupt(name: str, sentences: list[list[_Row]]) -> Source:
    if any(row.form is None for rows in sentences for row in rows):
        raise refusal("there are tags but no words", "Name the test file with --onto.", name)
    blocks = (
        "".join(f"{at}\t{row.form}\t*\n" for at, row in enumerate(rows, 1)) for rows in sentences
    )
    text = f"# global.columns = ID FORM {MWE_COLUMN}\n" + "".join(f"{block}\n" for block in blocks)
    return Source.from_bytes(name, text.encode())
