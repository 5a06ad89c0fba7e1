"""`llm` for idiomaticity. The model answers in a word, so a probability is 0 or 1."""

from collections.abc import Sequence
from typing import Any

from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.labels import CLASSES, Verdict
from mwebench_baselines.llm.config import IdiomaticityConfig
from mwebench_baselines.llm.prompted import Prompted, json_objects, labelled_lines, object_schema
from mwebench_baselines.llm.retrieval import Clues


class Llm(Prompted[Use, Verdict]):
    config: IdiomaticityConfig
    # The task has no way to abstain, and the training data must not guess for the model.
    unusable = Verdict.of(0.5)
    unusable_means = f"scored as {CLASSES[unusable.label]}"

    def clues(self, example: Use, is_solved: bool) -> Clues:
        return Clues(example.language, example.target, example.mwe)

    def question(self, example: Use) -> str:
        before, after = (example.previous, example.next) if self.config.context else ("", "")
        texts = {"before": before, "sentence": example.target, "after": after}
        return labelled_lines(example.language, expression=example.mwe, **texts)

    def answer(self, example: Use) -> object:
        assert example.label is not None
        return {"label": CLASSES[example.label]}

    def categories(self, train: Sequence[Use]) -> list[str]:
        return list(CLASSES)

    def schema(self, categories: Sequence[str]) -> dict[str, Any]:
        return object_schema(label={"type": "string", "enum": list(categories)})

    def read(self, text: str) -> Verdict | None:
        """The word alone will do, but no label is sought in prose, which may deny it."""
        given = next((one["label"] for one in json_objects(text) if "label" in one), text)
        word = str(given).strip(" \n\"'`*.").casefold()
        return Verdict.of(CLASSES.index(word)) if word in CLASSES else None
