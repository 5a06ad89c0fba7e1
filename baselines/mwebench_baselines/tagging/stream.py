"""From the inputs of `tag` to its output, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from mwebench.base.faults import InputError
from mwebench.base.home import tell
from mwebench.base.sources import Source
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench_baselines.identification.lemmas import lemmatiser
from mwebench_baselines.tagging.inputs import Input, contents
from mwebench_baselines.tagging.results import FoundMWE, TextSentence
from mwebench_baselines.tagging.tagger import Tagger, Untagged
from mwebench_baselines.tagging.views import View
from mwebench_baselines.tagging.words import as_in_corpus


class Stream:
    """Reading runs a batch ahead of writing, so that small files share batches."""

    def __init__(self, tagger: Tagger, inputs: Sequence[Input], view: View, lines: bool) -> None:
        self.tagger = tagger
        self.inputs = inputs
        self.view = view
        self.lines = lines
        self._bytes_read = 0
        # The corpora that the view writes whole, each with the MWEs of its sentences so far.
        self._corpora: dict[str | None, tuple[CorpusDataset, list[Sequence[FoundMWE]]]] = {}

    def output(self, advance: Callable[[int], None]) -> Iterator[str]:
        """The output in parts. `advance` is told roughly how many more bytes of input are done."""
        opening, current, done = self.view.opening, None, 0
        for batch in self.tagger.batches(self._sentences()):
            # Input that is refused at once leaves no output at all.
            yield opening
            opening = ""
            for file, sentences in groupby(batch, lambda sentence: sentence.file):
                if file != current and len(self.inputs) > 1:
                    yield self.view.heading(file or "standard input")
                current = file
                yield self._written(file, list(sentences))
            advance(self._bytes_read - done)
            done = self._bytes_read
        yield opening + self.view.closing

    def _written(self, file: str | None, sentences: Sequence[TextSentence]) -> str:
        if not (self.view.corpus and file in self._corpora):
            return self.view.body([self._with_lemmas(sentence) for sentence in sentences])
        data, mwes = self._corpora[file]
        mwes += [sentence.mwes for sentence in sentences]
        return self.view.corpus(*self._corpora.pop(file)) if len(mwes) == len(data) else ""

    def _with_lemmas(self, sentence: TextSentence) -> TextSentence:
        """Lemmas let `concordance` list the inflected forms of an expression together."""
        language = self.tagger.language
        if sentence.lemmas or not (self.view.has_lemmas and (guess := lemmatiser(language))):
            return sentence
        forms = (as_in_corpus(word, language) for word in sentence.words)
        return replace(sentence, lemmas=tuple([form and guess(form) for form in forms]))

    def _sentences(self) -> Iterator[Untagged]:
        for one in self.inputs:
            before = self._bytes_read
            try:
                for sentence in self._read(one):
                    self._bytes_read += len(sentence.shown.text.encode()) + 1
                    yield sentence
            except (InputError, OSError) as error:
                if one.named:
                    raise
                fault = error.faults[0] if isinstance(error, InputError) else error
                tell(f"Skipped {'the rest of ' if self._bytes_read > before else ''}{fault}")
            self._bytes_read = before + (one.size or 0)

    def _read(self, one: Input) -> Iterator[Untagged]:
        file = one.name if one.path else None
        with one.open() as stream:
            content = contents(stream, one.name)
            if not isinstance(content, Source):
                yield from self.tagger.split(content, self.lines, file)
                return
        data = CorpusDataset(content, self.tagger.known_as, labels=False)
        if self.view.corpus:
            self._corpora[file] = data, []
        for example, key in zip(data.examples(blind=True), data.sentence_ids(), strict=True):
            shown = TextSentence.of_words(example.forms)
            lemmas = example.lemmas if data.corpus.has_lemmas else ()
            yield Untagged(replace(shown, file=file, id=key or None, lemmas=lemmas), example)
