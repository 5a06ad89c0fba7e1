"""PARSEME's .cupt: CoNLL-U Plus with a column of MWE codes. Plain CoNLL-U is its blind form."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwebench.base.sources import Source
from mwebench.tasks.identification.corpus import Corpus, Mwes
from mwebench.tasks.identification.formats import codes
from mwebench.tasks.identification.formats.rows import Prefilled, RowFormat
from mwebench.tasks.identification.formats.scan import CONLLU_COLUMNS, Layout, first_row, scan

MWE_COLUMN = "PARSEME:MWE"


class Cupt(RowFormat):
    name = "cupt"
    suffixes = (".cupt", ".conllu")
    has_links = False
    layout = Layout((*CONLLU_COLUMNS, MWE_COLUMN), MWE_COLUMN, b"*", keeps_empty_nodes=True)

    def recognises(self, source: Source) -> bool:
        if b"global.columns" in source.head and b"LEXTAG" not in source.head.upper():
            return True
        return 10 <= len(first_row(source)) < 19

    def read(self, source: Source, columns: Sequence[str]) -> Corpus:
        corpus, cells, tokens, lines = scan(source, self.layout, columns)
        mwes, faults = codes.decode(cells, tokens, corpus.sentence_of(tokens), lines, source.name)
        return replace(corpus, mwes=mwes, faults=tuple(faults))

    def annotation_columns(self, corpus: Corpus) -> slice:
        at = (*corpus.header, MWE_COLUMN).index(MWE_COLUMN)
        return slice(at, at + 1)

    def annotations(self, corpus: Corpus, mwes: Mwes | None) -> tuple[list[bytes], bytes]:
        if mwes is None:
            return [b"_"] * len(corpus.ids), b"_"
        return codes.encode(mwes, len(corpus.ids)), b"*"

    def prefilled(self, content: bytes, corpus: Corpus, mwes: Mwes | None) -> Prefilled:
        """The rows of words in no MWE, where the MWE cell is the last and one character."""
        if MWE_COLUMN in corpus.header[:-1] or b"\r" in content:
            return super().prefilled(content, corpus, mwes)
        data = np.frombuffer(content, np.uint8)
        breaks = np.flatnonzero(data == ord("\n"))
        is_quick = (corpus.lines > 1) & (corpus.lines <= len(breaks))
        is_quick[mwes.tokens if mwes else []] = False
        ends = np.append(breaks, 0).take(corpus.lines - 1, mode="clip")
        is_quick &= data[ends - 1] > ord(" ")
        if MWE_COLUMN in corpus.header:
            is_quick &= data[ends - 2] == ord("\t")
            data = data.copy()
        else:
            data = np.insert(data, ends[is_quick].repeat(2), ord("\t"))
            breaks = np.flatnonzero(data == ord("\n"))
        lines = corpus.lines[is_quick] - 1
        data[breaks[lines] - 1] = ord("_" if mwes is None else "*")
        is_done = np.zeros(len(breaks) + 1, bool)
        is_done[lines] = True
        bounds = breaks[np.flatnonzero(np.diff(is_done))] + 1
        return Prefilled(data.data, np.flatnonzero(~is_quick), [0, *bounds.tolist(), len(data)])

    def header_for(self, corpus: Corpus, official: bool) -> bytes | None:
        if MWE_COLUMN in corpus.header and not official:
            return None
        return (
            f"# global.columns = {' '.join(dict.fromkeys([*corpus.header, MWE_COLUMN]))}".encode()
        )
