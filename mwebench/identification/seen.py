"""What counts as seen: the MWEs of the training data."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mwebench.arrays import digest
from mwebench.faults import refusal, refuse_any
from mwebench.identification.corpus import Corpus, Mwes


@dataclass(frozen=True)
class Seen:
    """The lemma multisets of the seen MWEs, and their forms from first word to last."""

    lemmas: frozenset[bytes]
    spans: frozenset[bytes]

    @staticmethod
    def of(corpora: Iterable[Corpus]) -> "Seen":
        lemmas: set[bytes] = set()
        spans: set[bytes] = set()
        for corpus in corpora:
            refuse_any(corpus.faults)
            if corpus.is_blind:
                cause = "this is a blind file, so it cannot be seen data"
                raise refusal(cause, "Give the annotated training file.", corpus.name)
            mwes = corpus.mwes
            # Here, and not in the scored file, a lemma "_" stands for the form, as officially.
            pairs = zip(
                corpus.lemmas.select(mwes.tokens).cells(),
                corpus.forms.select(mwes.tokens).cells(),
                strict=True,
            )
            cells = [form if lemma == b"_" else lemma for lemma, form in pairs]
            lemmas.update(_multisets(cells, mwes))
            spans.update(corpus.forms.spans(mwes.first, mwes.last))
        return Seen(frozenset(lemmas), frozenset(spans))

    @cached_property
    def hash(self) -> str:
        return digest(b"\n".join(sorted(self.lemmas)), b"\n".join(sorted(self.spans)))


def lemma_multisets(gold: Corpus, mwes: Mwes) -> list[bytes]:
    """For each MWE on the gold's tokens, its sorted lemmas joined by tabs."""
    return _multisets(gold.lemmas.select(mwes.tokens).cells(), mwes)


def _multisets(cells: Sequence[bytes], mwes: Mwes) -> list[bytes]:
    bounds = mwes.offsets.tolist()
    return [b"\t".join(sorted(cells[a:b])) for a, b in itertools.pairwise(bounds)]
