"""A trained idiomaticity system, to ask about uses of expressions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mwebench.base.faults import quoted, refusal
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.locating import occurs
from mwebench_baselines.running import model_folder
from mwebench_baselines.system import System


class Answer(NamedTuple):
    """`idiomatic` or `literal`, and the probability of that.

    Both are None if the expression is not in its sentence.
    """

    label: str | None
    probability: float | None

    def __str__(self) -> str:
        return f"{self.label} ({self.probability:.0%})" if self.label else "not in the sentence"


class Classifier:
    """Says whether an expression is meant idiomatically. `mwebench.load` makes one."""

    def __init__(self, system: System, language: str) -> None:
        self.system = system
        self.language = language

    def __call__(self, given: Any, sentence: str | None = None) -> Any:
        """An `Answer` for an expression and its sentence, or for a `Use`.

        For a list of uses or of such pairs, a list of answers.
        """
        if sentence is not None:
            return self._answers([(given, sentence)])[0]
        if isinstance(given, str) or not isinstance(given, Iterable):
            return self._answers([given])[0]
        return self._answers(list(given))

    def _answers(self, given: Sequence[object]) -> list[Answer]:
        uses = [self._use(one, number) for number, one in enumerate(given, 1)]
        asked = {at: use for at, use in enumerate(uses) if occurs(use.mwe, use.target)}
        verdicts = model_folder.predict(self.system, list(asked.values())) if asked else ()
        answers = [Answer(None, None)] * len(uses)
        for at, verdict in zip(asked, verdicts, strict=True):
            answers[at] = Answer(verdict.answer, verdict.confidence)
        return answers

    def _use(self, given: object, number: int) -> Use:
        match given:
            case Use():
                return replace(given, label=None)
            case [str(mwe), str(sentence)]:
                return Use(str(number), self.language, mwe, sentence)
        remedy = 'Give an expression and its sentence: model("hot potato", "It is a hot potato.").'
        raise refusal(f"{quoted(repr(given))} is not a use of an expression", remedy)
