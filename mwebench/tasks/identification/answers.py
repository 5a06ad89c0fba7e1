"""Predictions that do not repeat the corpus: for each sentence, its MWEs, strings or tags."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from mwebench.base.faults import Fault, counted, quoted, refusal, refuse_any
from mwebench.tasks.identification import placing, tags
from mwebench.tasks.identification.corpus import MWE, NODE, NOWHERE, Corpus, Mwes
from mwebench.tasks.identification.strings import ALIGNER, Span, StringFinder, pieces_of
from mwebench.tasks.identification.words import folded
from mwebench.tasks.interface import IN_MEMORY

AS_TEXT = 'If they are MWEs as strings, write each as {"text": "gave up"}.'

_OF_THE_SENTENCE = {
    *("id", "sent_id", "sentence_id", "file", "start", "language"),
    *("text", "words", "tokens", "lemmas", "upos"),
}


class Quoted(NamedTuple):
    """An MWE given as its text. A `bare` one was a string in a list, as a tag would be."""

    text: str
    category: str | None = None
    bare: bool = False


class Answer(NamedTuple):
    """What is said of one sentence. Its `id`, `words` and `text` are checked, if it has them."""

    mwes: Sequence[MWE | Quoted] = ()
    tags: Sequence[str] | None = None
    id: str | None = None
    words: Sequence[str] | None = None
    text: str | None = None
    line: int | None = None
    lemmas: Sequence[str] | None = None

    def for_words(self, forms: Sequence[str]) -> "Answer":
        """A tagger of raw `text` splits it its own way. If not into `forms`, MWEs become strings."""
        words = self.words
        if not (self.text and words) or self.tags is not None or list(words) == list(forms):
            return self
        mwes = [_quoted(mwe, words) if isinstance(mwe, MWE) else mwe for mwe in self.mwes]
        return self._replace(mwes=mwes, words=None)


def _quoted(mwe: MWE, words: Sequence[str]) -> MWE | Quoted:
    numbers = [word for word in mwe.words if isinstance(word, int) and 0 < word <= len(words)]
    if len(numbers) < len(mwe.words):
        return mwe
    return Quoted(quotation(words, sorted(numbers)), mwe.category)


def quotation(words: Sequence[str], numbers: Sequence[int]) -> str:
    """The words with these rising numbers from 1, with `...` for each gap."""
    text = words[numbers[0] - 1]
    for before, number in pairwise(numbers):
        text += (" " if number == before + 1 else " ... ") + words[number - 1]
    return text


class Placed(NamedTuple):
    """Predicted MWEs on the gold's tokens. `unmatched` of the `strings` were not found."""

    mwes: Mwes
    notes: Sequence[str] = ()
    strings: int = 0
    unmatched: int = 0

    @property
    def aligner(self) -> str | None:
        return ALIGNER if self.strings else None


@dataclass(frozen=True)
class Answers:
    """If they are `truncated`, tags may stop before their sentence does.

    `unread` is what `unread_keys` says of the first sentence.
    """

    name: str
    sentences: Sequence[Answer]
    truncated: bool = False
    unread: Mapping[str, bool] = field(default_factory=dict)

    def as_corpus(self) -> Corpus:
        """The answers with their own words, for a file that is to be the gold or be converted."""
        if not all(answer.words for answer in self.sentences):
            cause = "it does not have the words of its sentences"
            raise refusal(cause, "To convert it, name the test file with --onto.", self.name)
        words = [answer.words or () for answer in self.sentences]
        lines = [one.line or 0 for one in self.sentences]
        lemmas = (one.lemmas or ["_"] * len(one.words or ()) for one in self.sentences)
        has_lemmas = any(one.lemmas for one in self.sentences)
        columns = {"LEMMA": chain.from_iterable(lemmas)} if has_lemmas else {}
        corpus = Corpus.of_words(self.name, words, lines, **columns)
        placed = self.place(corpus)
        if placed.unmatched:
            cause = f"{counted(placed.unmatched, 'string')} cannot be found among its own words"
            raise refusal(cause, 'Give those MWEs as "words".', self.name)
        return replace(corpus, mwes=placed.mwes)

    def in_order_of(self, sentence_ids: Callable[[], Sequence[str]]) -> "Answers":
        """The answers in the gold's order, if they name their sentences and the gold does too."""
        if all(answer.id is None for answer in self.sentences) or not any(ids := sentence_ids()):
            return self
        # PARSEME's IDs have three fields, of which people often keep the last.
        places: dict[str, list[int]] = defaultdict(list)
        for at, key in enumerate(ids):
            for name in {key, key.rpartition(" ")[2]}:
                places[name].append(at)
        ordered: dict[int, Answer] = {}
        faults = []
        for answer in self.sentences:
            # Sentences that share an ID are taken in order.
            if places.get(answer.id or ""):
                ordered[places[answer.id or ""].pop(0)] = answer
            else:
                problem = "is given twice" if answer.id in places else "is not in the gold"
                cause = f"the id {quoted(answer.id)} {problem}" if answer.id else "it has no id"
                remedy = f"Use the gold's, such as {quoted(ids[0], 100)}, or no id on any line."
                faults.append(Fault(cause, remedy, self.name, answer.line))
        refuse_any(faults)
        if missing := [key for at, key in enumerate(ids) if at not in ordered]:
            cause = (
                f"it lacks {counted(len(missing), 'sentence')}, the first {quoted(missing[0], 100)}"
            )
            raise refusal(cause, "Give every sentence, also those with no MWE.", self.name)
        return replace(self, sentences=[ordered[at] for at in range(len(ids))])

    def place(self, corpus: Corpus) -> Placed:
        """Put the answers, which are in the corpus's order, on its tokens."""
        placing.check_length(corpus, self.sentences, self.name)
        bounds, contractions = corpus.words.starts.tolist(), _contractions(corpus)
        sizes = np.diff(corpus.words.starts).tolist()
        self._refuse_unknown_tags(sizes)
        lists: list[Sequence[MWE]] = []
        dropped = strings = unmatched = ambiguous = 0
        for at, answer in enumerate(self.sentences):
            start, end = bounds[at], bounds[at + 1]
            if answer.text and answer.words:
                answer = answer.for_words(corpus.words.forms.text(start, end))
            self._check(answer, at, corpus, start, end, at in contractions)
            found = [mwe for mwe in answer.mwes if isinstance(mwe, MWE)]
            by_place: list[MWE] = []
            if answer.tags is not None:
                by_place, lost = tags.decode(answer.tags)
                dropped += lost
            if len(found) < len(answer.mwes):
                finder = StringFinder(corpus.words.forms.text(start, end), contractions.get(at, ()))
                for text, category, _ in (mwe for mwe in answer.mwes if isinstance(mwe, Quoted)):
                    strings += 1
                    if places := finder.find(text):
                        by_place.append(MWE(tuple(place + 1 for place in places), category))
                    else:
                        unmatched += 1
                        found.append(MWE((NOWHERE,) * (len(pieces_of(text)[0]) or 1), category))
                ambiguous += finder.ambiguous
            if by_place:
                ids = (corpus.words.ids[start:end] // NODE).tolist()
                found += [
                    MWE(tuple(ids[int(w) - 1] for w in m.words), m.category) for m in by_place
                ]
            lists.append(found)
        notes = tags.dropped_notes(dropped, self.name) + self._truncation_notes(sizes)
        if strings:
            notes.append(
                f"Of {counted(strings, 'string')} in {self.name}, {unmatched:,} unmatched (counted "
                f"as wrong) and {ambiguous:,} ambiguous (the narrowest match is taken)."
            )
        return Placed(placing.from_lists(corpus, lists, self.name), notes, strings, unmatched)

    def _refuse_unknown_tags(self, sizes: Sequence[int]) -> None:
        """Most sentences have a string for every word only if those are tags, such as LABEL_0."""
        full = [
            answer.mwes[0].text
            for answer, size in zip(self.sentences, sizes, strict=True)
            if len(answer.mwes) >= size > 1
            and isinstance(answer.mwes[0], Quoted)
            and answer.mwes[0].bare
        ]
        if 2 * len(full) > sum(size > 1 for size in sizes):
            given = (mwe for one in self.sentences for mwe in one.mwes if isinstance(mwe, Quoted))
            wrong = next((mwe.text for mwe in given if not tags.is_tag(mwe.text)), full[0])
            cause = f"there is a string for every word, but {quoted(wrong)} is not a tag"
            raise refusal(
                cause, f'Give tags such as "B-VID", "I-VID" and "O". {AS_TEXT}', self.name
            )

    def _truncation_notes(self, sizes: Sequence[int]) -> list[str]:
        pairs = zip(self.sentences, sizes, strict=True) if self.truncated else ()
        cut = [size - len(one.tags or ()) for one, size in pairs if len(one.tags or ()) < size]
        note = (
            f"The tags of {counted(len(cut), 'sentence')} stop short. "
            f"The {counted(sum(cut), 'word')} left out count as in no MWE."
        )
        return [note] if cut else []

    def _check(
        self, answer: Answer, at: int, corpus: Corpus, start: int, end: int, contracted: bool
    ) -> None:
        """Refuse an answer that is for another sentence, or for other words."""
        for what, given in (("tag", answer.tags), ("word", answer.words)):
            if given is None or len(given) == end - start:
                continue
            may_be_cut = what == "tag" and len(given) < end - start
            if may_be_cut and self.truncated:
                continue
            cause = f"sentence {at + 1:,} has {counted(len(given), what)} for {end - start} words"
            remedy = "Keep the gold's words, one tag each."
            if may_be_cut and self.name == IN_MEMORY:
                remedy += (
                    f" If the tagger cuts long sentences short, give truncated=True. {AS_TEXT}"
                )
            raise refusal(cause, remedy, self.name, answer.line)
        if answer.words is None and answer.text is None:
            return
        forms = corpus.words.forms.text(start, end)
        if answer.words == forms:
            return
        text = folded(answer.text or "".join(answer.words or ()))
        words = [word for word in map(folded, forms) if word.isalnum()]
        if 2 * sum(word in text for word in words) < len(words) - 2 * contracted:
            cause = f"sentence {at + 1:,} is not the gold's {quoted(' '.join(forms))}"
            raise refusal(cause, "Keep the gold's order, or give each id.", self.name, answer.line)


def unread_keys(row: Mapping[Any, Any], read: str) -> dict[str, bool]:
    """For each key of the user's own but the one that is `read`, whether it looks like an answer.

    A list of tags does, and so does a list that has not an item for each word.
    """
    words = row.get("words", row.get("tokens"))
    size = len(words) if isinstance(words, list | tuple | np.ndarray) else None
    return {
        str(key): isinstance(items, list | tuple | np.ndarray)
        and (len(items) != size or all(tags.is_tag(str(item)) for item in items))
        for key, items in row.items()
        if key != read and key not in _OF_THE_SENTENCE
    }


def found_among(words: Sequence[str], mwes: Sequence[MWE | Quoted]) -> Sequence[MWE]:
    """One sentence's MWEs for showing, not scoring: a string that is not in it is left out."""
    found = [mwe for mwe in mwes if isinstance(mwe, MWE)]
    if strings := [mwe for mwe in mwes if isinstance(mwe, Quoted)]:
        finder = StringFinder(words)
        for text, category, _ in strings:
            if places := finder.find(text):
                found.append(MWE(tuple(place + 1 for place in places), category))
    return found


def _contractions(corpus: Corpus) -> Mapping[int, Sequence[tuple[str, Span]]]:
    """For each sentence that has range rows, their forms and the places of their words."""
    found = defaultdict(list)
    if corpus.contractions:
        tokens = np.array([token for _, token, _ in corpus.contractions])
        sentences = corpus.sentence_of(tokens).clip(max=len(corpus) - 1)
        places = corpus.words.from_tokens(tokens) - corpus.words.starts[sentences]
        rows = zip(corpus.contractions, sentences.tolist(), places.tolist(), strict=True)
        for (form, _, size), sentence, place in rows:
            found[sentence].append((form, (place, place + size - 1)))
    return found
