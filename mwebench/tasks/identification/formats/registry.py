"""The formats of MWEs. To add one, append it to `FORMATS`."""

from collections.abc import Sequence

from mwebench.base.faults import refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification.answers import Answers
from mwebench.tasks.identification.corpus import Corpus
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.coam import Coam
from mwebench.tasks.identification.formats.conllulex import Conllulex
from mwebench.tasks.identification.formats.cupt import MWE_COLUMN, Cupt
from mwebench.tasks.identification.formats.dimsum import Dimsum
from mwebench.tasks.identification.formats.json_lines import JsonLines
from mwebench.tasks.identification.formats.tag_files import TagFile
from mwebench.tasks.identification.placing import over_limits
from mwebench.tasks.recognition import format_of

CUPT, TAGS = Cupt(), TagFile()
FORMATS: list[CorpusFormat] = [CUPT, Conllulex(), Dimsum(), Coam(), JsonLines(), TAGS]


def corpus_format(source: Source) -> CorpusFormat:
    """A file that fits none is read as .cupt, whose reader says what is wrong with it."""
    return format_of(source, FORMATS) or CUPT


def read_corpus(source: Source, columns: Sequence[str] = ("LEMMA",)) -> Corpus:
    """A file in any format that has its own words. Plain CoNLL-U is read as a blind file."""
    corpus = corpus_format(source).corpus(source, columns)
    refuse_any(over_limits(corpus))
    return corpus


def read_prediction(source: Source) -> tuple[CorpusFormat, Corpus | Answers]:
    form = corpus_format(source)
    read = form.read(source, ())
    if isinstance(read, Corpus):
        refuse_any(over_limits(read))
        if form is CUPT and MWE_COLUMN not in read.header:
            cause = f"there is no {MWE_COLUMN} column: this is plain CoNLL-U"
            remedy = 'Add it as the last column, with "*" on words that are in no MWE.'
            raise refusal(cause, remedy, source.name, int(read.lines[0]))
    return form, read
