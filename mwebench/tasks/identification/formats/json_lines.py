"""JSON Lines: an object for each sentence, with its MWEs as strings, word IDs or tags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct, structs

from mwebench.base.faults import MAX_FAULTS, Fault, counted, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification import tags
from mwebench.tasks.identification.answers import Answer, Answers, Quoted, unread_keys
from mwebench.tasks.identification.corpus import MWE, Corpus, Mwes
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.sentences import Sentence, sentences_of
from mwebench.tasks.interface import ANSWER_COLUMN

T = TypeVar("T")

_EXAMPLE = 'Write each sentence as {"mwes": ["gave up", {"words": [4, 7], "category": "VID"}]}.'


class _Mwe(Struct, omit_defaults=True):
    text: str | None = None
    words: list[int | str] | None = None
    category: str | None = None


class _Sentence(Struct, omit_defaults=True):
    id: str | int | None = None
    text: str | None = None
    tokens: list[str] | None = None
    lemmas: list[str] | None = None
    tags: list[str] | None = None
    mwes: list[str | _Mwe] | None = None
    sent_id: str | int | None = None
    sentence_id: str | int | None = None


class JsonLines(CorpusFormat):
    name = "jsonl"
    suffixes = (".jsonl",)

    def recognises(self, source: Source) -> bool:
        has_answers = b'"mwes"' in source.head or b'"tags"' in source.head
        return is_json(source) and has_answers and not has_token_objects(source)

    def read(self, source: Source, columns: Sequence[str]) -> Answers:
        line, keys = next(records(source, dict[str, Any], _EXAMPLE), (None, {}))
        if rivals := [
            key for key in keys if ANSWER_COLUMN.fullmatch(key) and isinstance(keys[key], list)
        ]:
            cause = f'{quoted(rivals[0])} could be the answer, but only "mwes" or "tags" is read'
            raise refusal(
                cause, "Keep only your predictions, under one of those.", source.name, line
            )
        found = records(source, _Sentence, _EXAMPLE)
        answers = [_answer(one, source.name, line) for line, one in found]
        unread = unread_keys(keys, "tags" if keys.get("mwes") is None else "mwes")
        return Answers(source.name, answers, unread=unread)

    def corpus(self, source: Source, columns: Sequence[str]) -> Corpus:
        """Sentences that have neither `mwes` nor `tags` make a blind file."""
        rows = (row for _, row in records(source, _Sentence, _EXAMPLE))
        if any(row.mwes is not None or row.tags is not None for row in rows):
            return super().corpus(source, columns)
        found = records(source, _Sentence, _EXAMPLE)
        answers = [_answer(structs.replace(row, mwes=[]), source.name, at) for at, row in found]
        corpus = Answers(source.name, answers).as_corpus()
        return replace(corpus, unannotated=np.arange(len(corpus.ids)))

    def sentence_ids(self, source: Source, corpus: Corpus) -> list[str]:
        return [_id_of(row) or "" for _, row in records(source, _Sentence, _EXAMPLE)]

    def write(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> bytes:
        return msgspec.json.Encoder().encode_lines(
            _Sentence(key or None, tokens=list(one.forms), mwes=_described(one))
            for one, key in zip(sentences, ids, strict=True)
        )

    def refill(self, source: Source, corpus: Corpus, mwes: Mwes | None, official: bool) -> bytes:
        """Unless it is `official`, each sentence keeps all its keys but its earlier answer."""
        if official:
            return super().refill(source, corpus, mwes, official)
        rows = [row for _, row in records(source, dict[str, Any], _EXAMPLE)]
        for row, sentence in zip(rows, sentences_of(corpus, mwes=mwes), strict=True):
            if row.get("tags") and all(map(tags.is_tag, row["tags"])):
                del row["tags"]
            row["mwes"] = _described(sentence)
        return msgspec.json.Encoder().encode_lines(rows)


def _described(sentence: Sentence) -> list[str | _Mwe]:
    return [
        _Mwe(" ".join(sentence.forms[int(at) - 1] for at in mwe.words), [*mwe.words], mwe.category)
        for mwe in sentence.mwes
    ]


def is_json(source: Source) -> bool:
    return source.head.removeprefix(b"\xef\xbb\xbf").lstrip(b"[ \t\r\n").startswith(b"{")


def has_token_objects(source: Source) -> bool:
    """Whether its tokens are objects, as CoAM's are."""
    return b'"surface"' in source.head and b'"idx"' in source.head


def records(source: Source, kind: type[T], remedy: str) -> Iterator[tuple[int | None, T]]:
    """The objects of a JSON Lines file with their lines, or those of one JSON list."""
    text, decoder = source.text(), msgspec.json.Decoder(kind)
    if not text or text.isspace():
        raise refusal("the file is empty", "Check that it was written to the end.", source.name)
    faults: list[Fault] = []
    items: list[Any]
    if re.match(r"\s*\[", text):
        try:
            items = [(None, raw) for raw in msgspec.json.decode(text, type=list[msgspec.Raw])]
        except (msgspec.DecodeError, RecursionError) as error:
            raise refusal(f"this is not JSON ({error})", remedy, source.name) from error
    else:
        items = [(at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, (line, item) in enumerate(items, 1):
        try:
            yield line, decoder.decode(item)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = f"sentence {number:,} cannot be read ({error})"
            faults.append(Fault(cause, remedy, source.name, line))
            if len(faults) > MAX_FAULTS:
                break
    refuse_any(faults)


def _id_of(given: _Sentence) -> str | None:
    keys = given.id, given.sent_id, given.sentence_id
    return next((str(one) for one in keys if one is not None), None)


def _answer(given: _Sentence, name: str, line: int | None) -> Answer:
    """Tags are read only where there is no list of MWEs, since files use the key for others."""
    if given.mwes is None:
        if given.tags is None:
            raise refusal(
                'it has no "mwes"', f"{_EXAMPLE} With none, the list is empty.", name, line
            )
        for wrong in (tag for tag in given.tags if not tags.is_tag(tag)):
            raise refusal(f"{quoted(wrong)} is not a tag", "Give tags such as B-VID.", name, line)
    mwes: list[MWE | Quoted] = []
    for mwe in given.mwes or ():
        if isinstance(mwe, str):
            mwes.append(Quoted(mwe))
        elif mwe.words and (given.tokens or not (mwe.text and given.text)):
            mwes.append(MWE(tuple(mwe.words), mwe.category))
        elif mwe.text:
            # Word numbers beside a sentence's raw text count another tokeniser's words.
            mwes.append(Quoted(mwe.text, mwe.category))
        else:
            raise refusal('an MWE has neither "text" nor "words"', _EXAMPLE, name, line)
    if given.lemmas and given.tokens and len(given.lemmas) != len(given.tokens):
        cause = f"it has {counted(len(given.lemmas), 'lemma')} for {len(given.tokens)} tokens"
        raise refusal(cause, 'Give a lemma for each token, or leave out "lemmas".', name, line)
    own_tags = given.tags if given.mwes is None else None
    return Answer(mwes, own_tags, _id_of(given), given.tokens, given.text, line, given.lemmas)
