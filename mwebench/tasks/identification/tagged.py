"""Sentences with a tag for each word, for a tagger of the user's own, and reading its output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwebench.base.arrays import Ints, ranges
from mwebench.base.faults import counted, quoted, refusal
from mwebench.base.home import tell
from mwebench.tasks.identification import tags
from mwebench.tasks.identification.corpus import MWE, NODE
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.interface import IGNORED, Decoded

GAPPY_TAGS = ("O", "B", "I", "o", "b", "i")


@dataclass(frozen=True)
class TaggedSentence:
    """`mwes` number the `words` from 1. A blind split has None for `mwes` and `tags`."""

    id: str | None
    language: str
    words: list[str]
    lemmas: list[str]
    upos: list[str]
    mwes: list[MWE] | None
    tags: list[str] | None

    def __len__(self) -> int:
        return len(self.words)


def tagged_sentences(dataset: CorpusDataset, scheme: str) -> list[TaggedSentence]:
    """Sentences that a labelled file leaves unannotated are left out, as in all training."""
    is_labelled = dataset.is_labelled
    skipped = dataset.unannotated() if is_labelled else set()
    if skipped:
        tell(f"Left out {counted(len(skipped), 'unannotated sentence')} of {dataset.name}.")
    words = dataset.corpus.words
    sizes = np.diff(words.starts)
    if (words.ids != ranges(np.ones_like(sizes), sizes) * NODE).any():
        tell(
            f"The word IDs of {dataset.name} skip numbers. Its `mwes` count words from 1, but a "
            "predicted MWE names the file's IDs, so predict tags or strings."
        )
    rows = zip(dataset.sentence_ids(), dataset.examples(), strict=True)
    return [
        TaggedSentence(
            key or None,
            one.language,
            list(one.forms),
            list(one.lemmas),
            list(one.tags),
            list(one.mwes) if is_labelled else None,
            tags.encode_in(scheme, len(one), one.mwes) if is_labelled else None,
        )
        for at, (key, one) in enumerate(rows)
        if at not in skipped
    ]


def tag_set(sentences: Sequence[TaggedSentence], scheme: str) -> list[str]:
    """The gappy scheme's six tags, or those of the full scheme that occur. `O` is first."""
    if scheme == "gappy":
        return list(GAPPY_TAGS)
    return ["O", *sorted({tag for one in sentences for tag in one.tags or ()} - {"O"})]


def decode_tags(
    sentences: Sequence[TaggedSentence], labels: Sequence[str], predicted: Ints, given: Ints | None
) -> Decoded:
    """Each language's tags, from label numbers by [sentence, piece].

    `given` are the numbers that the model was shown, which tell where each word is. They must
    spell the gold's tags: otherwise words or sentences have shifted, and any score would be wrong.
    """
    if given is None or predicted.ndim != 2 or given.shape != predicted.shape:
        remedy = (
            f"Give a token classifier `labels`, with {IGNORED} on all but a word's first piece."
        )
        raise refusal("the output does not tell where the words are", remedy)
    names, known = np.array(labels, object), set(labels)
    found: dict[str, list[list[str]]] = {}
    truncated = 0
    for at, (sentence, is_word) in enumerate(zip(sentences, given != IGNORED, strict=True)):
        shown = names[given[at, is_word]].tolist()
        _check_shown(sentence, at, shown, known)
        missing = len(sentence) - len(shown)
        truncated += missing > 0
        own = names[predicted[at, is_word]].tolist() + ["O"] * missing
        found.setdefault(sentence.language, []).append(own)
    return Decoded(found, truncated)


def _check_shown(sentence: TaggedSentence, at: int, shown: list[str], known: set[str]) -> None:
    """A gold tag that the model lacks may have been shown as any other."""
    if len(shown) > len(sentence):
        cause = f"sentence {at + 1:,} has {len(shown)} labels for {counted(len(sentence), 'word')}"
        remedy = f"Keep the sentences in order, with {IGNORED} on all but a word's first piece."
        raise refusal(cause, remedy)
    if sentence.tags is None or shown == sentence.tags:
        return
    for word, gold, label in zip(sentence.words, sentence.tags, shown, strict=False):
        if label != gold and gold in known:
            cause = f"in sentence {at + 1:,}, {quoted(word)} is {gold} but has the label {label}"
            remedy = (
                "Give labels= as the model numbers them, and keep the sentences in order. "
                "Every word needs one label: replace one that has no piece with the unknown token."
            )
            raise refusal(cause, remedy)
