"""What counts as seen: the MWEs of the training data."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mwebench.base import limits
from mwebench.base.arrays import digest
from mwebench.base.faults import refusal, refuse_any
from mwebench.tasks.identification.corpus import Corpus, Mwes


@dataclass(frozen=True)
class Seen:
    """The lemma multisets of the seen MWEs, and their forms from first word to last."""

    lemmas: frozenset[bytes]
    spans: frozenset[bytes]

    @staticmethod
    def of(corpora: Iterable[Corpus], by_forms: bool = False) -> "Seen":
        """`by_forms` is for a gold with no lemmas, whose forms must be compared with forms."""
        lemmas: set[bytes] = set()
        spans: set[bytes] = set()
        for corpus in corpora:
            refuse_any(corpus.faults)
            if corpus.is_blind:
                cause = "this is a blind file, so it cannot be seen data"
                raise refusal(cause, "Give the annotated training file.", corpus.name)
            mwes = corpus.mwes.strong()
            if (mwes.last - mwes.first).sum() > limits.SEEN_SPAN_WORDS:
                cause = f"its MWEs span more than the limit of {limits.SEEN_SPAN_WORDS:,} words"
                raise refusal(cause, "Check its sentence breaks.", corpus.name)
            cells = corpus.forms.select(mwes.tokens).cells()
            if not by_forms:
                # Here, and not in the scored file, a lemma "_" stands for the form, as officially.
                pairs = zip(corpus.lemmas.select(mwes.tokens).cells(), cells, strict=True)
                cells = [form if lemma == b"_" else lemma for lemma, form in pairs]
            lemmas.update(multisets(cells, mwes))
            spans.update(corpus.forms.spans(mwes.first, mwes.last))
        return Seen(frozenset(lemmas), frozenset(spans))

    @cached_property
    def hash(self) -> str:
        return digest(b"\n".join(sorted(self.lemmas)), b"\n".join(sorted(self.spans)))


def multisets(cells: Sequence[bytes], mwes: Mwes) -> list[bytes]:
    """For each MWE, the cells of its tokens, sorted and joined by tabs."""
    bounds = mwes.offsets.tolist()
    return [b"\t".join(sorted(cells[a:b])) for a, b in itertools.pairwise(bounds)]
