"""Lemmas for sentences whose file has none, from simplemma and from the training data."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial

from mwebench.base.extras import needing
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.tasks.identification.sentences import Sentence

Lemmatiser = Callable[[str], str]

_SIMPLEMMA_CODES = {"HR": "hbs", "SR": "hbs", "BS": "hbs", "NO": "nb"}


def lack_lemmas(sentences: Sequence[Sentence]) -> bool:
    """The forms stand in for the lemmas that a file lacks, so then the two never differ."""
    return all(sentence.lemmas == sentence.forms for sentence in sentences)


@cache
def lemmatiser(language: str) -> Lemmatiser | None:
    """simplemma's lemmatiser for a language, or None if it has none."""
    if language == UNKNOWN_LANGUAGE:
        return None
    with needing("baselines", "Text without lemmas"):
        from simplemma import lemmatize
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
    code = _SIMPLEMMA_CODES.get(language, language.lower())
    return partial(lemmatize, lang=code) if code in SUPPORTED_LANGUAGES else None


def like_training(language: str, known: Mapping[str, str]) -> Lemmatiser:
    """A lemmatiser that spells lemmas as a corpus does. `known` has its lemmas by casefolded form.

    A new form gets the lemma of a known one if simplemma puts the two together.
    """
    guess = lemmatiser(language) or str
    by_guess = {guess(form).casefold(): lemma for form, lemma in known.items() if form}

    @lru_cache(maxsize=1 << 14)
    def lemma_of(form: str) -> str:
        if (lemma := known.get(form.casefold())) is not None:
            return lemma
        guessed = form and guess(form)
        return by_guess.get(guessed.casefold(), guessed)

    return lemma_of
