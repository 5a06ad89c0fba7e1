"""DiMSUM's nine columns, with the gappy tags `B I O b i o`. It has no categories."""

from collections.abc import Sequence
from itertools import pairwise

from mwebench.base.sources import Source
from mwebench.tasks.identification import tags
from mwebench.tasks.identification.corpus import MWE, WEAK, Corpus, Mwes
from mwebench.tasks.identification.formats.base import by_confidence
from mwebench.tasks.identification.formats.rows import RowFormat, lines_of
from mwebench.tasks.identification.formats.scan import Layout, first_row, scan
from mwebench.tasks.identification.sentences import Sentence, by_position

_COLUMNS = tuple("ID FORM LEMMA UPOS TAG PARENT STRENGTH SUPERSENSE SENTENCE".split())


class Dimsum(RowFormat):
    name = "dimsum"
    suffixes = (".dimsum",)
    main_metric = "link"
    layout = Layout(_COLUMNS, "TAG", b"Oo", optional=4)

    def recognises(self, source: Source) -> bool:
        row = first_row(source)
        return 6 <= len(row) <= 9 and tags.is_tag(row[4].decode(errors="replace"))

    def read(self, source: Source, columns: Sequence[str]) -> Corpus:
        corpus, cells, tokens, _ = scan(source, self.layout, columns)
        return tags.with_tags(corpus, tokens, [cell.decode() for cell in cells])

    def is_blind(self, corpus: Corpus) -> bool:
        """The official blind file has `O` on every word."""
        return not len(corpus.mwes)

    def sentence_ids(self, source: Source, corpus: Corpus) -> list[str]:
        lines = lines_of(source)
        rows = (lines[at - 1].split(b"\t") for at in corpus.lines[corpus.starts[:-1]].tolist())
        return [b"".join(row[8:9]).decode().strip() for row in rows]

    def expressible(self, mwes: Sequence[MWE]) -> list[MWE]:
        strong = (mwe for mwe in by_confidence(mwes) if mwe.category != WEAK)
        return [MWE(mwe.words, None, mwe.confidence) for mwe in tags.nestable(strong)]

    def annotation_columns(self, corpus: Corpus) -> slice:
        return slice(4, 8)

    def annotations(self, corpus: Corpus, mwes: Mwes | None) -> tuple[list[bytes], bytes]:
        """A word's parent is the MWE's previous word. Supersenses are left empty."""
        cells = []
        lists = by_position(corpus, mwes or Mwes.of([]))
        for (start, end), own in zip(pairwise(corpus.starts.tolist()), lists, strict=True):
            held = self.expressible(own)
            parents = {word: parent for mwe in held for parent, word in pairwise(mwe.words)}
            for word, tag in enumerate(tags.encode_gappy(end - start, held), 1):
                cells.append(f"{tag}\t{parents.get(word, 0)}\t\t".encode())
        return cells, b"O\t0\t\t"

    def unannotated_file(self, sentences: Sequence[Sentence], ids: Sequence[str]) -> str:
        lines = []
        for number, (one, key) in enumerate(zip(sentences, ids, strict=True), 1):
            for at, cells in enumerate(zip(one.forms, one.lemmas, one.tags, strict=True), 1):
                lines.append("\t".join([str(at), *cells, "O", "0", "", "", key or str(number)]))
            lines.append("")
        return "\n".join([*lines, ""])
