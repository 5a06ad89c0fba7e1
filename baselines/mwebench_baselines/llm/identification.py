"""`llm` for identification. The model quotes each MWE, and the common aligner finds its words."""

from collections.abc import Sequence
from typing import Any

import msgspec

from mwebench.base import limits
from mwebench.tasks.identification.answers import Quoted, quotation
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.llm.prompted import Prompted, json_objects, labelled_lines, object_schema
from mwebench_baselines.llm.retrieval import Clues


class _Mwe(msgspec.Struct):
    text: str
    category: str | None = None


class Llm(Prompted[Sentence, Sequence[Quoted]]):
    unusable = ()
    unusable_means = "scored as no MWE"

    def clues(self, example: Sentence, is_solved: bool) -> Clues:
        """Any word of a new sentence may be in an MWE."""
        words = [
            f"{form} {lemma}" for form, lemma in zip(example.forms, example.lemmas, strict=True)
        ]
        marked = [words[int(at) - 1] for mwe in example.mwes for at in mwe.words]
        return Clues(example.language, " ".join(words), " ".join(marked if is_solved else words))

    def question(self, example: Sentence) -> str:
        return labelled_lines(example.language, sentence=" ".join(example.forms))

    def answer(self, example: Sentence) -> object:
        mwes = [
            {"text": quotation(example.forms, list(map(int, mwe.words)))}
            | ({"category": mwe.category} if mwe.category else {})
            for mwe in example.mwes
        ]
        return {"mwes": mwes}

    def categories(self, train: Sequence[Sentence]) -> list[str]:
        return sorted({mwe.category for one in train for mwe in one.mwes if mwe.category})

    def schema(self, categories: Sequence[str]) -> dict[str, Any]:
        category = {"category": {"type": "string", "enum": list(categories)}} if categories else {}
        mwe = object_schema(text={"type": "string"}, **category)
        return object_schema(mwes={"type": "array", "items": mwe})

    def read(self, text: str) -> list[Quoted] | None:
        """An MWE in a category that the training data lacks is kept, with none."""
        given = next((one["mwes"] for one in json_objects(text) if "mwes" in one), None)
        try:
            found = msgspec.convert(given, list[str | _Mwe])
        except msgspec.ValidationError:
            return None
        known = {name.casefold(): name for name in self.state.categories}
        mwes = [_Mwe(one) if isinstance(one, str) else one for one in found]
        quotes = [Quoted(mwe.text, known.get((mwe.category or "").casefold())) for mwe in mwes]
        return quotes if len(quotes) <= limits.MWES_PER_SENTENCE else None
