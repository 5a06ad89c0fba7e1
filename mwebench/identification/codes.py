"""The PARSEME:MWE cell: `*`, `_`, or codes such as `1:VID;2`."""

import re
import unicodedata

import numpy as np

from mwebench import limits
from mwebench.arrays import Ints, numbered, offsets_of, ranges
from mwebench.faults import MAX_FAULTS, Fault, quoted
from mwebench.identification.corpus import CATEGORY, Mwes
from mwebench.metrics import UNLABELED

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


def over_limits(mwes: Mwes, file: str, lines: Ints | None) -> list[Fault]:
    """The limits that the MWEs exceed. `lines` has the line of each token, if there is a file."""
    faults = []
    if len(mwes.categories) > limits.CATEGORIES + 1:
        cause = f"there are more categories than the limit of {limits.CATEGORIES:,}"
        faults.append(Fault(cause, "Check what is written after the colons.", file))
    if len(crowded := np.flatnonzero(np.bincount(mwes.sentence) > limits.MWES_PER_SENTENCE)):
        token = mwes.first[np.searchsorted(mwes.sentence, crowded[0])]
        faults.append(
            Fault(
                f"sentence {crowded[0] + 1:,} has more MWEs than the limit of "
                f"{limits.MWES_PER_SENTENCE:,}",
                "Keep the likeliest ones.",
                file,
                None if lines is None else int(lines[token]),
            )
        )
    return faults
