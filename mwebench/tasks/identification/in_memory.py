"""Sentences and MWEs as Python objects."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

from mwebench.base.faults import Fault, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification.answers import Answer, Answers, Quoted
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.interface import IN_MEMORY


def answers_of(sentences: Sequence[object]) -> Answers:
    """From a list of MWEs for each sentence."""
    answers, faults = [], []
    for number, given in enumerate(sentences, 1):
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        items = list(given) if is_list else []  # type: ignore[call-overload]
        for wrong in [item for item in items if not _is_mwe(item)] if is_list else [given]:
            cause = f"sentence {number:,} has {quoted(repr(wrong), 70)}"
            remedy = 'Give each sentence a list like [MWE(words=(2, 4), category="VID")].'
            faults.append(Fault(cause, remedy, IN_MEMORY))
        answers.append(Answer(items))
    refuse_any(faults)
    return Answers(IN_MEMORY, answers)


def _is_mwe(item: object) -> bool:
    if not isinstance(item, MWE):
        return isinstance(item, Quoted)
    words: object = item.words
    has_words = isinstance(words, Sized) and not isinstance(words, str) and len(words) > 0
    return has_words and isinstance(item.category, str | None)


def are_token_lists(sentences: Sequence[Any]) -> bool:
    """Whether the `conllu` package parsed these."""
    return bool(sentences) and all(hasattr(sentence, "metadata") for sentence in sentences)


def token_lists_as_file(sentences: Iterable[Any], name: str) -> Source:
    """Sentences of the `conllu` package as a .cupt file of the columns that scoring reads."""
    lines = ["# global.columns = ID FORM LEMMA PARSEME:MWE"]
    for number, sentence in enumerate(sentences, 1):
        for token in sentence:
            if "parseme:mwe" not in token:
                remedy = "conllu drops that column unless it finds a `# global.columns = ` header."
                raise refusal(f'sentence {number:,} has no "parseme:mwe" field', remedy, name)
            key = "".join(map(str, token["id"])) if isinstance(token["id"], tuple) else token["id"]
            cells = (token["form"], token.get("lemma"), token["parseme:mwe"])
            lines.append("\t".join([str(key), *(cell or "_" for cell in cells)]))
        lines.append("")
    return Source.from_bytes(name, "\n".join(lines).encode())
