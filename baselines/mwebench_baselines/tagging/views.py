"""The output formats of `tag`. Each writes a batch of sentences as soon as it is tagged."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

import click
import msgspec

from mwebench.base.faults import printable
from mwebench.base.sources import Source
from mwebench.render import highlight, table
from mwebench.render.page import element, page
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.identification.formats.registry import CUPT
from mwebench.tasks.identification.formats.scan import CONLLU_COLUMNS, HEADER
from mwebench_baselines.tagging.results import FoundMWE, TextSentence

Batch = Sequence[TextSentence]

COLUMNS = ("file", "text", "category", "confidence", "start", "end", "spans", "sentence")
_COLOURS = ("yellow", "cyan", "green", "magenta")


class View(NamedTuple):
    """`body` writes some sentences. `heading` names each file, where there are several.

    A view that has `corpus` writes a corpus file with it, whole, and not with `body`.
    Only one that `has_lemmas` waits for the lemmatiser to load.
    """

    body: Callable[[Batch], str]
    opening: str = ""
    closing: str = ""
    heading: Callable[[str], str] = lambda file: ""
    corpus: Callable[[CorpusDataset, Sequence[Sequence[FoundMWE]]], str] | None = None
    has_lemmas: bool = False


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def label(mwe: FoundMWE) -> str:
    """Such as `VID 0.93`."""
    confidence = None if mwe.confidence is None else f"{mwe.confidence:.2f}"
    return " ".join(filter(None, [mwe.category, confidence]))


def terminal(sentences: Batch) -> str:
    """Each sentence with its MWEs' words in numbered brackets, and a line for each MWE."""
    lines = []
    for sentence in sentences:
        lines.append(_bracketed(sentence))
        width = max((len(mwe.text) for mwe in sentence.mwes), default=0)
        for number, mwe in enumerate(sentence.mwes, 1):
            text = _coloured(printable(f"{number} {mwe.text:<{width}}"), number)
            lines.append(f"  {text}  {printable(label(mwe))}")
    return "".join(f"{line}\n" for line in lines)


def _bracketed(sentence: TextSentence) -> str:
    """Neighbours that are in the same MWEs share a pair of brackets."""
    numbers: list[list[int]] = [[] for _ in range(len(sentence.words) + 2)]
    for number, mwe in enumerate(sentence.mwes, 1):
        for word in mwe.words:
            numbers[int(word)].append(number)
    parts = []
    for at, (word, space) in enumerate(zip(sentence.words, sentence.spaces, strict=True), 1):
        word = printable(word)
        if own := numbers[at]:
            opening = "" if numbers[at - 1] == own else "["
            closing = "" if numbers[at + 1] == own else f"]{','.join(map(str, own))}"
            word = _coloured(opening + word + closing, own[-1])
        parts.append(f"{word} " if space else word)
    return "".join(parts).rstrip()


def _coloured(text: str, number: int) -> str:
    return click.style(text, _COLOURS[(number - 1) % len(_COLOURS)], bold=True)


def html(sentences: Batch) -> str:
    """A paragraph for each sentence. The page needs `highlight.STYLE`."""
    paragraphs = []
    for sentence in sentences:
        marks = [
            highlight.Highlight([int(word) - 1 for word in mwe.words], label(mwe))
            for mwe in sentence.mwes
        ]
        spaces = [" " if space.isspace() else space for space in sentence.spaces]
        before = sentence.text[: sentence.spans[0][0] - sentence.start] if sentence.spans else ""
        text = highlight.highlighted(sentence.words, marks, spaces)
        paragraphs.append(f"<p>{escape(before)}{text}</p>\n")
    return "".join(paragraphs)


def json_lines(sentences: Batch) -> str:
    def rounded(mwe: FoundMWE) -> float | None:
        return None if mwe.confidence is None else round(mwe.confidence, 4)

    records = [
        {key: value for key, value in (("file", one.file), ("id", one.id)) if value}
        | {"start": one.start, "text": one.text, "tokens": one.words}
        | ({"lemmas": one.lemmas} if one.lemmas else {})
        | {
            "mwes": [
                {
                    "text": mwe.text,
                    "words": mwe.words,
                    "spans": mwe.spans,
                    "category": mwe.category,
                    "confidence": rounded(mwe),
                }
                for mwe in one.mwes
            ],
        }
        for one in sentences
    ]
    return msgspec.json.Encoder().encode_lines(records).decode()


def mwe_table(sentences: Batch) -> table.Table:
    """A row for each MWE, with the `COLUMNS`."""
    rows: list[list[table.Cell]] = [
        [
            sentence.file,
            mwe.text,
            mwe.category,
            None if mwe.confidence is None else round(mwe.confidence, 4),
            mwe.spans[0][0],
            mwe.spans[-1][1],
            " ".join(f"[{start},{end}]" for start, end in mwe.spans),
            one_line(sentence.text),
        ]
        for sentence in sentences
        for mwe in sentence.mwes
    ]
    return table.Table("MWEs", COLUMNS, rows)


def _csv_rows(sentences: Batch) -> str:
    return table.csv(mwe_table(sentences)).partition("\n")[2]


def _cupt_rows(sentences: Batch) -> str:
    """The words become CoNLL-U, which is then filled in as `predict` fills in a user's file."""
    import conllu

    blocks = []
    for sentence in sentences:
        tokens, text = [], ""
        rows = zip(sentence.words, sentence.spans, sentence.spaces, strict=True)
        for at, (word, (start, end), space) in enumerate(rows, 1):
            joined = {} if space or at == len(sentence.words) else {"SpaceAfter": "No"}
            misc = joined | {"TokenRange": f"{start}:{end}"}
            empty = dict.fromkeys(name.lower() for name in CONLLU_COLUMNS)
            lemma = sentence.lemmas[at - 1] if sentence.lemmas else None
            tokens.append(conllu.Token(empty, id=at, form=word, lemma=lemma, misc=misc))
            text += word if joined else f"{word} "
        source = f". {'%20'.join((sentence.file or '.').split())} {sentence.start}"
        metadata = conllu.Metadata(source_sent_id=source, text=text.rstrip())
        blocks.append(conllu.TokenList(tokens, metadata).serialize())
    data = CorpusDataset(Source.from_bytes("text.conllu", "".join(blocks).encode()), labels=False)
    return cupt_of_corpus(data, [sentence.mwes for sentence in sentences])


def cupt_of_corpus(data: CorpusDataset, mwes: Sequence[Sequence[FoundMWE]]) -> str:
    """The rows of a corpus with these MWEs. One with the usual columns keeps all else it has."""
    if data.format is CUPT and data.corpus.header in {CUPT.layout.columns, CONLLU_COLUMNS}:
        content = data.annotated_file(mwes)
    else:
        pairs = zip(data.examples(blind=True), mwes, strict=True)
        content = CUPT.write(
            [replace(one, mwes=(*own,)) for one, own in pairs], data.sentence_ids()
        )
    lines = Source.from_bytes(data.name, content).text().split("\n")
    rows = (line for line in lines if not HEADER.match(line.encode()))
    return "\n".join(rows).strip("\n") + "\n\n"


_CUPT_HEADER = f"# global.columns = {' '.join(CUPT.layout.columns)}\n"
_PAGE_START, _PAGE_END = page("Multiword expressions", [highlight.STYLE, "\0"]).split("\0")

VIEWS = {
    "text": View(terminal, heading=lambda file: f"==> {printable(file)} <==\n"),
    "cupt": View(_cupt_rows, _CUPT_HEADER, corpus=cupt_of_corpus, has_lemmas=True),
    "jsonl": View(json_lines, has_lemmas=True),
    "csv": View(_csv_rows, table.csv(mwe_table([]))),
    "html": View(html, _PAGE_START, _PAGE_END, lambda file: element("h2", file)),
}
