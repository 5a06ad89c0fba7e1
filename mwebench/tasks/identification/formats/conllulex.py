"""STREUSLE's .conllulex: CoNLL-U with nine more columns, for strong and weak MWEs.

MWEs are read from the tags in LEXTAG, as the official link score reads them. A file with `_`
there is read from the numbers in SMWE and WMWE. Supersenses are neither read nor written.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mwebench.base.faults import Fault
from mwebench.base.sources import Source
from mwebench.tasks.identification import tags
from mwebench.tasks.identification.corpus import MWE, WEAK, Corpus, Mwes
from mwebench.tasks.identification.formats import codes
from mwebench.tasks.identification.formats.base import by_confidence
from mwebench.tasks.identification.formats.rows import RowFormat
from mwebench.tasks.identification.formats.scan import CONLLU_COLUMNS, Layout, first_row, scan
from mwebench.tasks.identification.sentences import by_position

_OWN_COLUMNS = tuple("SMWE LEXCAT LEXLEMMA SS SS2 WMWE WCAT WLEMMA LEXTAG".split())
_BLANK = b"\t".join([b"_"] * len(_OWN_COLUMNS))


class Conllulex(RowFormat):
    name = "conllulex"
    suffixes = (".conllulex",)
    has_weak_links = True
    layout = Layout((*CONLLU_COLUMNS, *_OWN_COLUMNS), "LEXTAG", b"Oo")

    def recognises(self, source: Source) -> bool:
        return len(first_row(source)) == len(self.layout.columns)

    def read(self, source: Source, columns: Sequence[str]) -> Corpus:
        corpus, cells, tokens, _ = scan(source, self.layout, [*columns, "SMWE"])
        strong, faults = _numbered(corpus, "SMWE")
        if corpus.is_blind and len(strong):
            return self._from_numbers(source, corpus, strong, faults)
        corpus = tags.with_tags(corpus, tokens, [cell.decode() for cell in cells])
        # A system that fills one of the two may have left the gold's annotations in the other.
        disputed = set(strong.word_sets) ^ set(corpus.mwes.strong().word_sets)
        if len(strong) and disputed:
            line = int(corpus.lines[int.from_bytes(min(disputed)[:4])])
            remedy = 'Make them agree, or write "_" throughout the one that is not yours.'
            cause = "the columns SMWE and LEXTAG give different MWEs"
            faults.append(Fault(cause, remedy, source.name, line))
        return replace(corpus, faults=(*corpus.faults, *faults))

    def _from_numbers(
        self, source: Source, corpus: Corpus, strong: Mwes, faults: list[Fault]
    ) -> Corpus:
        more = scan(source, self.layout, ["LEXCAT", "WMWE"]).corpus
        weak, weak_faults = _numbered(more, "WMWE")
        names = more.columns["LEXCAT"].select(strong.first).strings()
        groups = [
            (sentence, tokens.tolist(), None if name == "_" else name)
            for mwes, categories in ((strong, names), (weak, [WEAK] * len(weak)))
            for sentence, tokens, name in zip(
                mwes.sentence.tolist(),
                np.split(mwes.tokens, mwes.offsets[1:]),
                categories,
                strict=False,
            )
        ]
        none = corpus.unannotated[:0]
        return replace(
            corpus, mwes=Mwes.of(groups), unannotated=none, faults=(*faults, *weak_faults)
        )

    def expressible(self, mwes: Sequence[MWE]) -> list[MWE]:
        strong, weak, _ = _chains(mwes)
        return strong + weak

    def annotation_columns(self, corpus: Corpus) -> slice:
        return slice(len(CONLLU_COLUMNS), len(self.layout.columns))

    def annotations(self, corpus: Corpus, mwes: Mwes | None) -> tuple[list[bytes], bytes]:
        if mwes is None:
            return [_BLANK] * len(corpus.ids), _BLANK
        cells = []
        lemmas, bounds = corpus.lemmas.strings(), pairwise(corpus.starts.tolist())
        for (start, end), own in zip(bounds, by_position(corpus, mwes), strict=True):
            cells += ["\t".join(row.values()).encode() for row in _rows(lemmas[start:end], own)]
        return cells, _BLANK


def _numbered(corpus: Corpus, name: str) -> tuple[Mwes, list[Fault]]:
    """The MWEs of a column whose cells are `group:position`."""
    if (column := corpus.columns.get(name)) is None:
        return Mwes.of([]), []
    tokens = np.flatnonzero(np.diff(column.offsets) > 2)
    cells, lines = column.select(tokens).cells(), corpus.lines[tokens]
    return codes.decode(cells, tokens, corpus.sentence_of(tokens), lines, corpus.name)


def _chains(mwes: Sequence[MWE]) -> tuple[list[MWE], list[MWE], list[MWE]]:
    """The strong and the weak MWEs that tags can hold, and the outermost of them all."""
    strong = tags.nestable(mwe for mwe in by_confidence(mwes) if mwe.category != WEAK)
    weak, chains = [], strong
    for mwe in (mwe for mwe in mwes if mwe.category == WEAK):
        inside = [other for other in chains if set(other.words) & set(mwe.words)]
        words = sorted({*mwe.words, *(word for other in inside for word in other.words)}, key=int)
        # No weak link may come between two words of a strong MWE.
        are_runs = all(
            other in strong
            and len(other.words) < len(words)
            and words.index(other.words[-1]) - words.index(other.words[0]) < len(other.words)
            for other in inside
        )
        grown = [*(other for other in chains if other not in inside), MWE(tuple(words), WEAK)]
        if are_runs and tags.nestable(grown) == grown:
            weak.append(grown[-1])
            chains = grown
    return strong, weak, chains


def _rows(lemmas: Sequence[str], mwes: Sequence[MWE]) -> list[dict[str, str]]:
    """One sentence's own columns."""
    strong, weak, chains = _chains(mwes)
    rows = [
        dict.fromkeys(_OWN_COLUMNS, "_") | {"LEXLEMMA": lemma, "LEXTAG": tag}
        for lemma, tag in zip(lemmas, tags.encode_gappy(len(lemmas), chains), strict=True)
    ]
    strongly_linked = {word for mwe in strong for word in mwe.words[1:]}
    for word in (word for chain in chains for word in chain.words[1:]):
        rows[int(word) - 1]["LEXTAG"] += "_" if word in strongly_linked else "~"
    for number, mwe in enumerate(sorted(strong + weak, key=lambda mwe: mwe.words), 1):
        column, lemma = ("WMWE", "WLEMMA") if mwe.category == WEAK else ("SMWE", "LEXLEMMA")
        own = [rows[int(word) - 1] for word in mwe.words]
        for position, row in enumerate(own, 1):
            row |= {column: f"{number}:{position}", lemma: "_"}
        own[0][lemma] = " ".join(lemmas[int(word) - 1] for word in mwe.words)
        if mwe.category not in {None, WEAK}:
            own[0] |= {"LEXCAT": str(mwe.category), "LEXTAG": f"{own[0]['LEXTAG']}-{mwe.category}"}
    return rows
