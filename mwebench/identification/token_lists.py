"""Accept sentences that the `conllu` package has parsed."""

from collections.abc import Iterable, Sequence
from typing import Any

from mwebench.faults import refusal
from mwebench.sources import Source


def are_token_lists(sentences: Sequence[Any]) -> bool:
    return bool(sentences) and hasattr(sentences[0], "metadata")


def as_source(sentences: Iterable[Any], name: str) -> Source:
    """The sentences as a .cupt file of the columns that scoring reads."""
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
