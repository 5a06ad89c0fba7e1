"""Write the MWEs of a file in another format, or onto another file's sentences."""

from dataclasses import replace

from mwebench.base.faults import counted, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification import placing, sentences
from mwebench.tasks.identification.answers import Answers
from mwebench.tasks.identification.corpus import Corpus, Mwes
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.registry import CUPT, TAGS, corpus_format, read_corpus
from mwebench.tasks.identification.predictions import (
    AnswerPrediction,
    CorpusPrediction,
    MwePrediction,
)


def convert(
    source: Source, onto: Source | None, form: CorpusFormat | None
) -> tuple[bytes, list[str]]:
    """The converted file, and notes on it.

    By default it is in the format of `onto`. Without that, .cupt becomes tags and all else .cupt.
    """
    given = corpus_format(source)
    if given is CUPT and TAGS.recognises(source):
        given = TAGS  # A tagger has written its tags into the last column.
    read = given.read(source, () if onto else sentences.COLUMNS)
    if onto:
        dataset = CorpusDataset(onto, labels=False)
        prediction: MwePrediction
        if isinstance(read, Answers):
            prediction = AnswerPrediction(read)
        else:
            prediction = CorpusPrediction(source, given, read)
        placed = prediction.place(dataset)
        corpus, mwes, notes = dataset.corpus, placed.mwes, list(placed.notes)
        form = form or dataset.format
    else:
        corpus = read.as_corpus() if isinstance(read, Answers) else read
        refuse_any(corpus.faults)
        mwes, notes = corpus.mwes, list(corpus.notes)
        form = form or (TAGS if given is CUPT else CUPT)
    if onto and form is dataset.format:
        content = dataset.with_mwes(mwes)
    else:
        ids = dataset.sentence_ids() if onto else given.sentence_ids(source, corpus)
        content = form.write(sentences.sentences_of(corpus, mwes=mwes), ids)
    if lost := lost_in(Source.from_bytes(f"result{form.suffixes[0]}", content), corpus, mwes):
        notes.append(f"The {form.name} format cannot express {counted(lost, 'MWE')} of these.")
    return content, [*notes, *placing.unmatched_notes(corpus, mwes)]


def lost_in(written: Source, corpus: Corpus, mwes: Mwes) -> int:
    """How many of the MWEs on its words a file written from them does not give back."""

    def word_sets(own: Corpus) -> set[bytes]:
        return set(replace(own.mwes, tokens=own.words.from_tokens(own.mwes.tokens)).word_sets)

    is_placed = mwes.last < len(corpus.ids)
    placed = replace(corpus, mwes=mwes.select(is_placed.nonzero()[0]))
    return len(word_sets(placed) - word_sets(read_corpus(written, ())))
