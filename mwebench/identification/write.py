"""Write MWEs into a .cupt or CoNLL-U file, changing nothing but the MWE column."""

import re
from collections.abc import Iterable, Sequence

from mwebench.identification.corpus import MWE, Corpus, id_key
from mwebench.identification.scan import HEADER, MWE_COLUMN
from mwebench.sources import Source

_LINE = re.compile(rb"((?:\xef\xbb\xbf)?[ \t]*)([^\r\n]*)([\r\n]*)")


def with_mwes(source: Source, corpus: Corpus, sentences: Sequence[Iterable[MWE]] | None) -> bytes:
    """The file that `corpus` was read from, with these MWEs; with None, its blind form."""
    has_column = MWE_COLUMN in corpus.header
    header = corpus.header if has_column else (*corpus.header, MWE_COLUMN)
    column, id_column = header.index(MWE_COLUMN), header.index("ID")
    none = b"_" if sentences is None else b"*"
    codes = {} if sentences is None else _codes(corpus, sentences)
    lines: list[bytes] = []
    token = 0
    needs_header = not has_column
    for indent, padded, ending in _LINE.findall(source.read()):
        text = padded.rstrip(b" \t")
        is_row = text and not text.startswith(b"#")
        if needs_header and (is_row or HEADER.match(text)):
            declared = f"# global.columns = {' '.join(header)}".encode()
            if is_row:
                lines.insert(0, declared + (b"\r\n" if b"\r" in ending else b"\n"))
            else:
                padded = declared
            needs_header = False
        if is_row:
            cells = text.split(b"\t")
            is_token = b"-" not in cells[id_column]
            cells[column : column + 1] = [codes.get(token, none) if is_token else none]
            padded = b"\t".join(cells)
            token += is_token
        lines.append(indent + padded + ending)
    return b"".join(lines)


def _codes(corpus: Corpus, sentences: Sequence[Iterable[MWE]]) -> dict[int, bytes]:
    codes: dict[int, list[str]] = {}
    bounds = corpus.starts.tolist()
    for start, end, mwes in zip(bounds[:-1], bounds[1:], sentences, strict=True):
        tokens = dict(zip(corpus.ids[start:end].tolist(), range(start, end), strict=True))
        placed = [(sorted({tokens[id_key(word)] for word in mwe.words}), mwe) for mwe in mwes]
        for number, (words, mwe) in enumerate(sorted(placed, key=lambda item: item[0]), 1):
            for token in words:
                labelled = token == words[0] and mwe.category
                codes.setdefault(token, []).append(
                    f"{number}:{mwe.category}" if labelled else str(number)
                )
    return {token: ";".join(parts).encode() for token, parts in codes.items()}
