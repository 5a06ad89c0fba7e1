"""A corpus's sentences with their MWEs, for concordances and agreement."""

from collections.abc import Sequence
from itertools import pairwise

from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.annotations import NO_LEMMAS_SLICE, WEAK_SLICE, Annotated
from mwebench.tasks.identification.corpus import WEAK, Corpus
from mwebench.tasks.identification.sentences import by_position
from mwebench.tasks.outcomes import Mark


def annotations_of(corpus: Corpus, ids: Sequence[str], language: str) -> list[Annotated]:
    """Sentences are known by their words. Empty nodes are left out, as files differ in them."""
    words = corpus.words
    forms = words.normal_forms.strings()
    column = corpus.lemmas if words.tokens is None else corpus.lemmas.select(words.tokens)
    lemmas = column.normalised().strings() if corpus.has_lemmas else forms
    usual = frozenset(() if corpus.has_lemmas else [NO_LEMMAS_SLICE])
    open_ones = set(corpus.sentence_of(corpus.unannotated).tolist())
    found = []
    sentences = zip(pairwise(words.starts.tolist()), by_position(corpus, corpus.mwes), strict=True)
    for at, ((start, end), mwes) in enumerate(sentences):
        tokens, marks = tuple(forms[start:end]), []
        for mwe in mwes:
            places = tuple(int(word) - 1 for word in mwe.words)
            pairs = ((tokens[place], lemmas[start + place]) for place in places)
            text = " ".join(form if lemma in {"_", ""} else lemma for form, lemma in pairs)
            slices = usual | {WEAK_SLICE} if mwe.category == WEAK else usual
            marks.append(Mark(mwe.category or UNLABELED, text, mwe.words, places, slices))
        found.append(Annotated(at + 1, language, tokens, tokens, marks, ids[at], at in open_ones))
    return found
