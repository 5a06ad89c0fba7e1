"""`nlp.add_pipe("mwebench")`. spaCy imports this for every pipeline, so the model loads late."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

from mwebench_baselines.tagging.results import TextSentence

KEY = "mwes"


class DocMWE(NamedTuple):
    """An item of `doc._.mwes`: the MWE's own tokens, without those in its gaps."""

    tokens: list[Token]
    category: str
    confidence: float | None


@Language.factory(
    "mwebench", default_config={"model": None, "device": "auto"}, assigns=["doc.spans"]
)
def make_component(nlp: Language, name: str, model: str | None, device: str) -> "MweComponent":
    """With no `model`, it is the one for the pipeline's language."""
    return MweComponent(model, None if nlp.lang == "xx" else nlp.lang, device)


class MweComponent:
    """Sets `doc.spans["mwes"]`, each from an MWE's first token to its last, and labelled.

    The group's `attrs` hold each MWE's own `tokens` and the `scores`, so they are saved with it.
    """

    def __init__(self, model: str | None, language: str | None, device: str) -> None:
        from mwebench.api.arguments import speaking_python
        from mwebench_baselines.tagging.models import load_tagger

        with speaking_python():
            self.tagger = load_tagger(model, language, device)
        Doc.set_extension(KEY, getter=_mwes, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sentences = [self._sentences(doc) for doc in batch]
            groups = [
                [self.tagger.untagged(TextSentence.of_words([t.text for t in one])) for one in own]
                for own in sentences
            ]
            for doc, own, text in zip(
                batch, sentences, self.tagger.tag_groups(groups), strict=True
            ):
                found = [
                    (mwe, [tokens[int(word) - 1].i for word in mwe.words])
                    for tokens, sentence in zip(own, text, strict=True)
                    for mwe in sentence.mwes
                ]
                spans = [Span(doc, at[0], at[-1] + 1, mwe.category or "MWE") for mwe, at in found]
                attrs = {
                    "tokens": [at for _, at in found],
                    "scores": [m.confidence for m, _ in found],
                }
                doc.spans[KEY] = SpanGroup(doc, name=KEY, spans=spans, attrs=attrs)
                yield doc

    def _sentences(self, doc: Doc) -> list[Sequence[Token]]:
        """The pipeline's own sentences or, if it sets none, those that `tag` finds."""
        from mwebench_baselines.tagging.splitting import sentences

        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents]
        else:
            starts = [start for start, _ in sentences([doc.text], self.tagger.language)]
        words = (token for token in doc if not token.is_space)
        return [list(own) for _, own in groupby(words, lambda word: bisect(starts, word.idx))]


def _mwes(doc: Doc) -> list[DocMWE]:
    group = doc.spans.get(KEY)
    if not group:
        return []
    return [
        DocMWE([doc[at] for at in tokens], span.label_, score)
        for span, tokens, score in zip(
            group, group.attrs["tokens"], group.attrs["scores"], strict=True
        )
    ]
