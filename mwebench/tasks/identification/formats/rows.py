"""What the formats with a tab-separated row for each word share: changing a file in place."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mwebench.base.arrays import Ints
from mwebench.base.sources import Source
from mwebench.tasks.identification import placing
from mwebench.tasks.identification.corpus import Corpus, Mwes
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.scan import (
    CONLLU_COLUMNS,
    CONTRACTIONS,
    HEADER,
    Layout,
    chunks,
    scan,
)
from mwebench.tasks.identification.sentences import Sentence

_HARMLESS = re.compile(
    rb"#\s*(?:global\.columns|(?:source_|streusle_)?sent_id|text|new(?:doc|par)(?: id)?)\s*(?:=|$)"
)
_SENTENCE_ID = re.compile(rb"#\s*(source_)?sent_id\s*=(.*)")
_PADDING = b"\xef\xbb\xbf \t"


class Prefilled(NamedTuple):
    """A file in which only these `tokens` are still to fill.

    `bounds` cut it into pieces: in turn lines that are still to look at, and finished rows.
    """

    content: memoryview
    tokens: Ints
    bounds: list[int]


class RowFormat(CorpusFormat):
    """Its annotations are a run of columns, which a subclass fills."""

    layout: Layout

    @abstractmethod
    def annotation_columns(self, corpus: Corpus) -> slice:
        """Where in a row the annotations are."""

    @abstractmethod
    def annotations(self, corpus: Corpus, mwes: Mwes | None) -> tuple[Sequence[bytes], bytes]:
        """Those columns for each token, joined by tabs, and for a row that is no token."""

    def header_for(self, corpus: Corpus, official: bool) -> bytes | None:
        """The `# global.columns` line that a refilled file needs, if it needs one."""
        return None

    def prefilled(self, content: bytes, corpus: Corpus, mwes: Mwes | None) -> Prefilled:
        """Fill the rows that can be filled all at once, which spares `refill` a look at each."""
        return Prefilled(memoryview(content), np.arange(len(corpus.ids)), [0, len(content)])

    def refill(self, source: Source, corpus: Corpus, mwes: Mwes | None, official: bool) -> bytes:
        """Nothing changes but the annotations: not even line ends."""
        cells, for_others = self.annotations(corpus, mwes)
        content, tokens, bounds = self.prefilled(source.read(), corpus, mwes)
        annotations, columns = (
            map(cells.__getitem__, tokens.tolist()),
            self.annotation_columns(corpus),
        )
        header, id_column = self.header_for(corpus, official), corpus.header.index("ID")
        has_nodes = self.layout.keeps_empty_nodes

        def changed(line: bytes) -> bytes:
            text = line.rstrip()
            if text[:1] in _PADDING:
                text = text.removeprefix(_PADDING[:3]).lstrip()
            if not text:
                return line
            if text[:1] == b"#":
                is_unsafe = official and not _HARMLESS.match(text)
                return b"" if is_unsafe or (header and HEADER.match(text)) else line
            row = text.split(b"\t")
            key = row[id_column]
            is_token = key.isdigit() or (b"-" not in key and (has_nodes or b"." not in key))
            row[columns] = [next(annotations) if is_token else for_others]
            return line.replace(text, b"\t".join(row), 1)

        pieces: list[bytes | memoryview] = [content[start:end] for start, end in pairwise(bounds)]
        pieces[::2] = [b"".join(map(changed, bytes(one).splitlines(True))) for one in pieces[::2]]
        if header:
            mark, ending = source.head[:3], b"\r\n" if b"\r\n" in source.head else b"\n"
            mark = mark if mark == _PADDING[:3] and not official else b""
            pieces[0] = mark + header + ending + bytes(pieces[0]).removeprefix(_PADDING[:3])
        return b"".join(pieces)

    def write(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> bytes:
        source = Source.from_bytes("the new file", self.unannotated_file(sentences, ids).encode())
        corpus = scan(source, self.layout, ["LEMMA"]).corpus
        mwes = placing.from_lists(corpus, [sentence.mwes for sentence in sentences])
        return self.refill(source, corpus, mwes, official=False)

    def unannotated_file(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> str:
        """The sentences as CoNLL-U."""
        import conllu

        has_lemmas = any(sentence.lemmas != sentence.forms for sentence in sentences)
        names = [name.lower() for name in CONLLU_COLUMNS]
        blocks = []
        for one, key in zip(sentences, ids, strict=True):
            rows = zip(one.forms, one.lemmas, one.tags, one.heads, one.relations, strict=True)
            tokens = [
                conllu.Token(dict.fromkeys(names), id=at, form=form, upos=tag, deprel=relation)
                | {"lemma": lemma if has_lemmas else None, "head": head if head >= 0 else None}
                for at, (form, lemma, tag, head, relation) in enumerate(rows, 1)
            ]
            metadata = conllu.Metadata({"sent_id": key} if key else {})
            blocks.append(conllu.TokenList(list(map(conllu.Token, tokens)), metadata).serialize())
        return "".join(blocks)

    def select(self, source: Source, corpus: Corpus, places: Sequence[int]) -> bytes:
        blocks = _blocks(source, corpus)
        chosen = b"".join(b"\n".join(blocks[at]).strip(b"\n") + b"\n\n" for at in places)
        header = self.header_for(corpus, official=True)
        return header + b"\n" + chosen if header else chosen

    def sentence_ids(self, source: Source, corpus: Corpus) -> list[str]:
        """From the comment `source_sent_id`, or else `sent_id`."""
        ids = []
        for block in _blocks(source, corpus):
            found = filter(None, (_SENTENCE_ID.match(line) for line in block if line[:1] == b"#"))
            named = {bool(match[1]): match[2].decode().strip() for match in found}
            ids.append(named.get(True) or named.get(False, ""))
        return ids

    def with_contractions(self, source: Source, corpus: Corpus) -> Corpus:
        read = scan(source, self.layout, [CONTRACTIONS]).corpus
        return replace(corpus, contractions=read.contractions)


def lines_of(source: Source) -> list[bytes]:
    """The file's lines, numbered as the scan numbers them."""
    with source.open() as stream:
        return b"".join(chunks(stream)).split(b"\n")


def _blocks(source: Source, corpus: Corpus) -> list[list[bytes]]:
    """Each sentence's lines, with the comments before it."""
    lines, ends = lines_of(source), corpus.lines[corpus.starts[1:] - 1].tolist()
    return [lines[start:end] for start, end in zip([0, *ends], ends, strict=False)]
