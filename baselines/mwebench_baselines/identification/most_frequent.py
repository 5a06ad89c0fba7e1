"""The thesis's floor: every word is its own MWE."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import NoSettings
from mwebench_baselines.system import Dev, Setup, read_json, write_json

_CATEGORY: Any = str | None


class MostFrequent:
    def __init__(self, config: NoSettings, setup: Setup) -> None:
        self.category: str | None = None

    def fit(self, train: Sequence[Sentence], dev: Dev[Sentence] | None) -> None:
        counts = Counter(mwe.category for sentence in train for mwe in sentence.mwes)
        self.category = max(counts, key=counts.__getitem__, default=None)

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        return [[MWE((at + 1,), self.category) for at in range(len(one))] for one in examples]

    def save(self, folder: Path) -> None:
        write_json(folder / "category.json", self.category)

    def load(self, folder: Path) -> None:
        self.category = read_json(folder / "category.json", _CATEGORY)
