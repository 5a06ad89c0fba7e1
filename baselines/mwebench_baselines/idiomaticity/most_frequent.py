"""The commonest training label, for every use."""

from collections.abc import Sequence
from pathlib import Path

from mwebench.tasks.idiomaticity.dataset import Use
from mwebench_baselines.configs import NoSettings
from mwebench_baselines.system import Dev, Setup, Verdict, read_json, write_json


class MostFrequent:
    def __init__(self, config: NoSettings, setup: Setup) -> None:
        self.literal_share = 0.0

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        self.literal_share = sum(use.label == 1 for use in train) / len(train)

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return [Verdict.of(self.literal_share)] * len(examples)

    def save(self, folder: Path) -> None:
        write_json(folder / "share.json", self.literal_share)

    def load(self, folder: Path) -> None:
        self.literal_share = read_json(folder / "share.json", float)
