"""The PARSEME:MWE cell: `*`, `_`, or codes such as `1:VID;2`."""

import re
import unicodedata

import numpy as np

from mwebench.base.arrays import Ints, numbered, offsets_of, ranges
from mwebench.base.faults import MAX_FAULTS, Fault, quoted
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.identification.corpus import CATEGORY, Mwes

_CODE = re.compile(rf"\s*([+-]?[0-9]{{1,100}})\s*(?::\s*({CATEGORY})?)?\s*")


def decode(
    cells: list[bytes], token: Ints, sentence: Ints, lines: Ints, file: str
) -> tuple[Mwes, list[Fault]]:
    """The MWEs that the cells on these tokens spell, and the cells that spell none."""
    kinds, kind = numbered(cells)
    numbers: dict[int, int] = {}
    categories = {UNLABELED: 0}
    codes: list[tuple[int, int]] = []
    sizes = np.zeros(len(kinds), np.int64)
    malformed = np.zeros(len(kinds), bool)
    for at, cell in enumerate(kinds):
        text = unicodedata.normalize("NFC", cell.decode().strip())
        if text in {"*", "_"}:
            continue
        matches = [_CODE.fullmatch(code) for code in text.removesuffix(";").split(";")]
        malformed[at] = not all(matches)
        for match in filter(None, matches):
            sizes[at] += 1
            number = numbers.setdefault(int(match[1]), len(numbers))
            codes.append((number, categories.setdefault(match[2] or UNLABELED, len(categories))))
    table = np.array(codes, np.int64).reshape(-1, 2)
    each = sizes[kind]
    number_of, category_of = table[ranges(offsets_of(sizes)[kind], each)].T
    mwes = Mwes.grouped(
        np.repeat(sentence, each), number_of, np.repeat(token, each), category_of, tuple(categories)
    )
    faults = [
        _malformed(cells[at].decode(), file, int(lines[at]))
        for at in np.flatnonzero(malformed[kind])[: MAX_FAULTS + 1]
    ]
    return mwes, faults


def _malformed(cell: str, file: str, line: int) -> Fault:
    remedy = 'Write "*" for no MWE, or N or N:CATEGORY joined by ";", such as "1:VID;2".'
    if re.fullmatch(r"O|[BIObio](-.*)?", cell):
        remedy += " `mwebench convert` turns BIO tags into these."
    return Fault(f"{quoted(cell)} is not an MWE code", remedy, file, line)


def encode(mwes: Mwes, tokens: int) -> list[bytes]:
    """The cell of each token. A sentence's MWEs are numbered in the order of their words."""
    cells = [b"*"] * tokens
    bounds, members = mwes.offsets.tolist(), mwes.tokens.tolist()
    sentence, category = mwes.sentence.tolist(), mwes.category.tolist()
    labels = [b"" if name == UNLABELED else f":{name}".encode() for name in mwes.categories]
    number, previous = 0, -1
    for at in sorted(range(len(mwes)), key=mwes.word_sets.__getitem__):
        number, previous = number + 1 if sentence[at] == previous else 1, sentence[at]
        label = labels[category[at]]
        for token in members[bounds[at] : bounds[at + 1]]:
            code, label = b"%d%s" % (number, label), b""
            cells[token] = code if cells[token] == b"*" else cells[token] + b";" + code
    return cells
