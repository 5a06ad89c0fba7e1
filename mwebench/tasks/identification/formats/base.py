"""What a format of MWEs supplies. `registry.FORMATS` lists those that there are."""

from abc import abstractmethod
from collections.abc import Sequence

from mwebench.base.faults import refusal
from mwebench.base.sources import Source
from mwebench.tasks.identification import sentences
from mwebench.tasks.identification.answers import Answers
from mwebench.tasks.identification.corpus import MWE, Corpus, Mwes
from mwebench.tasks.identification.sentences import Sentence, sentences_of
from mwebench.tasks.interface import Format


class CorpusFormat(Format):
    """A format needs only `recognises` and `read` to be scored, stored and analysed.

    A gold in this format gets the link score if it `has_links`, and STREUSLE's two link scores
    if it `has_weak_links`. `main_metric` is for a gold that no benchmark declares.
    """

    has_links = True
    has_weak_links = False
    main_metric = "mwe"

    @abstractmethod
    def read(self, source: Source, columns: Sequence[str]) -> Corpus | Answers:
        """The file's words and MWEs, and those of the CoNLL-U `columns` that it has."""

    def corpus(self, source: Source, columns: Sequence[str]) -> Corpus:
        """As `read`, for a file that must have its own words."""
        read = self.read(source, columns)
        return read.as_corpus() if isinstance(read, Answers) else read

    def is_blind(self, corpus: Corpus) -> bool:
        return corpus.is_blind

    def sentence_ids(self, source: Source, corpus: Corpus) -> list[str]:
        """Each sentence's ID, or an empty one."""
        return [""] * len(corpus)

    def with_contractions(self, source: Source, corpus: Corpus) -> Corpus:
        """The corpus with its `contractions`, in a format that has range rows."""
        return corpus

    def expressible(self, mwes: Sequence[MWE]) -> Sequence[MWE]:
        """What the format can hold of one sentence's MWEs, the more confident ones first."""
        return mwes

    def write(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> bytes:
        """A new file of these sentences and their MWEs."""
        raise refusal(f"the {self.name} format is only read", "Convert the file to .cupt.")

    def refill(self, source: Source, corpus: Corpus, mwes: Mwes | None, official: bool) -> bytes:
        """The file with other MWEs, or with None its blind form.

        An `official` file keeps only comments that give no annotation away.
        """
        full, ids = self.corpus(source, sentences.COLUMNS), self.sentence_ids(source, corpus)
        return self.write(sentences_of(full, mwes=mwes), ids)

    def select(self, source: Source, corpus: Corpus, places: Sequence[int]) -> bytes:
        """A file of only these sentences."""
        full, ids = self.corpus(source, sentences.COLUMNS), self.sentence_ids(source, corpus)
        found = sentences_of(full, mwes=full.mwes)
        return self.write([found[at] for at in places], [ids[at] for at in places])


def by_confidence(mwes: Sequence[MWE]) -> list[MWE]:
    return sorted(mwes, key=lambda mwe: -(mwe.confidence or 0))
