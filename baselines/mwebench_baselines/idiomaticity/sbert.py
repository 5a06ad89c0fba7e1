"""Logistic regression on the embedding of the sentence with the expression appended."""

from collections.abc import Sequence
from pathlib import Path

from mwebench.base.arrays import Floats
from mwebench.base.faults import refusal
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench_baselines.configs import SbertConfig
from mwebench_baselines.idiomaticity.logistic import Logistic
from mwebench_baselines.idiomaticity.models import Models
from mwebench_baselines.settings import OFF
from mwebench_baselines.system import Dev, Setup, Verdict, read_json, write_json


class Sbert:
    model: Logistic

    def __init__(self, config: SbertConfig, setup: Setup) -> None:
        if config.embedder == OFF:
            raise refusal("sbert cannot do without its embedder", "Name one.")
        self.config = config
        self.models = Models(setup.device)

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        self.model = Logistic.fit(self._vectors(train), train)

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return list(map(Verdict.of, self.model.probabilities(self._vectors(examples))))

    def save(self, folder: Path) -> None:
        write_json(folder / "sbert.json", self.model._asdict())

    def load(self, folder: Path) -> None:
        self.model = Logistic(**read_json(folder / "sbert.json"))

    def _vectors(self, uses: Sequence[Use]) -> Floats:
        texts = [f"{use.target} {use.mwe}" for use in uses]
        return self.models.embed(self.config.embedder, texts).astype(float)
