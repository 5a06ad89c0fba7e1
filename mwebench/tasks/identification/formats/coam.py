"""CoAM's records, as a JSON list or as JSON Lines. Their indices count from 0."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import msgspec
from msgspec import Struct

from mwebench.base.faults import refusal
from mwebench.base.sources import Source
from mwebench.tasks.identification import placing
from mwebench.tasks.identification.corpus import MWE, Corpus
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.json_lines import has_token_objects, is_json, records
from mwebench.tasks.identification.sentences import Sentence

_REMEDY = (
    'A CoAM record has "tokens", each with "idx" and "surface", and "mwes", each with "indices".'
)


class _Token(Struct, gc=False):
    idx: int
    surface: str
    lemma: str | None = None
    pos: str | None = None
    head: int | None = None


class _Mwe(Struct, gc=False):
    indices: list[int]
    type: str | None = None


class _Record(Struct, kw_only=True):
    id: str | int = ""
    text: str = ""
    tokens: list[_Token]
    mwes: list[_Mwe]


class Coam(CorpusFormat):
    name = "coam"
    suffixes = (".json",)

    def recognises(self, source: Source) -> bool:
        return is_json(source) and has_token_objects(source)

    def read(self, source: Source, columns: Sequence[str]) -> Corpus:
        found = list(records(source, _Record, _REMEDY))
        lists: list[list[MWE]] = []
        heads = []
        for line, record in found:
            needed = record.tokens if record.mwes or "HEAD" in columns else ()
            places = {token.idx: at for at, token in enumerate(needed, 1)}
            indices = [index for mwe in record.mwes for index in mwe.indices or [-1]]
            if not record.tokens or not all(index in places for index in indices):
                cause = (
                    f"record {len(lists) + 1:,} has no tokens, or an MWE on an idx that it lacks"
                )
                raise refusal(cause, _REMEDY, source.name, line)
            lists.append(
                [
                    MWE(tuple(map(places.__getitem__, m.indices)), _category(m.type))
                    for m in record.mwes
                ]
            )
            for token in record.tokens if "HEAD" in columns else ():
                # The root is its own head, as spaCy has it.
                head = "_" if token.head is None else places.get(token.head, "_")
                heads.append("0" if token.head == token.idx else str(head))
        tokens = [token for _, record in found for token in record.tokens]
        cells = {
            "LEMMA": (t.lemma or "_" for t in tokens),
            "UPOS": (t.pos or "_" for t in tokens),
            "HEAD": iter(heads),
        }
        corpus = Corpus.of_words(
            source.name,
            [[token.surface for token in record.tokens] for _, record in found],
            [line or 0 for line, _ in found],
            **{name: cells[name] for name in columns if name in cells},
        )
        return replace(corpus, mwes=placing.from_lists(corpus, lists, source.name))

    def is_blind(self, corpus: Corpus) -> bool:
        return not len(corpus.mwes)

    def sentence_ids(self, source: Source, corpus: Corpus) -> list[str]:
        return [str(record.id) for _, record in records(source, _Record, _REMEDY)]

    def write(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> bytes:
        found = []
        for one, key in zip(sentences, ids, strict=True):
            rows = enumerate(zip(one.forms, one.lemmas, one.tags, one.heads, strict=True))
            tokens = [
                _Token(at, form, lemma, tag, {-1: None, 0: at}.get(head, head - 1))
                for at, (form, lemma, tag, head) in rows
            ]
            mwes = [_Mwe([int(word) - 1 for word in m.words], m.category) for m in one.mwes]
            found.append(_Record(id=key, text=" ".join(one.forms), tokens=tokens, mwes=mwes))
        return msgspec.json.Encoder().encode_lines(found)


@cache
def _category(name: str | None) -> str | None:
    return re.sub(r"[\s;:,]+", "_", name) if name else None
