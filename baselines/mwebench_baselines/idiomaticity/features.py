"""The Helsinki feature model, and the single-feature baselines of the paper's Table 3."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mwebench.base.arrays import Floats
from mwebench.base.faults import Fault, InputError, listed, refusal, refuse_any
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench_baselines.configs import FeaturesConfig
from mwebench_baselines.idiomaticity.extraction import NAMES, Columns, extract, substitution
from mwebench_baselines.idiomaticity.logistic import Logistic
from mwebench_baselines.idiomaticity.models import Models
from mwebench_baselines.neural.hub import check_model
from mwebench_baselines.settings import OFF, models
from mwebench_baselines.system import Dev, Setup, Verdict, read_json, write_json


def check_models(config: Any) -> None:
    """Refuse all the models that are not to be had at once, before any work is done."""
    faults: list[Fault] = []
    for setting, name in models(config).items():
        try:
            check_model(name, setting)
        except InputError as error:
            faults += error.faults
    refuse_any(faults)


class Features:
    """Logistic regression on the features that `extract` gives."""

    model: Logistic
    names: list[str]

    def __init__(self, config: FeaturesConfig, setup: Setup) -> None:
        self.config = config
        self.setup = setup
        self.models = Models(setup.device)
        self.without = {name.strip().casefold() for name in config.without.split(",")} - {""}
        if unknown := self.without - {name.casefold() for name in NAMES}:
            raise refusal(f"there is no feature {listed(unknown)}", f"There are {listed(NAMES)}.")

    def columns(self, uses: Sequence[Use]) -> Columns:
        return extract(uses, self.config, self.models)

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        check_models(self.config)
        columns = self.columns(train)
        self.names = [name for name in columns if name.casefold() not in self.without]
        if not self.names:
            raise refusal("no feature is left", "Name fewer in `without`.")
        inputs = self._inputs(columns)
        self.model = Logistic.fit(inputs, train)
        spreads = np.nan_to_num(inputs - self.model.means).std(0).tolist()
        found = zip(self.names, self.model.weights, spreads, strict=True)
        about = {name: {"weight": w, "per deviation": w * spread} for name, w, spread in found}
        if dev and len(self.names) > 1:
            unseen = self._inputs(self.columns(dev.examples))
            whole = dev.score(list(map(Verdict.of, self.model.probabilities(unseen))))
            for at, name in enumerate(self.names):
                model = Logistic.fit(np.delete(inputs, at, 1), train)
                verdicts = list(map(Verdict.of, model.probabilities(np.delete(unseen, at, 1))))
                about[name]["dev change without"] = dev.score(verdicts) - whole
        self.setup.facts["features"] = about

    def probabilities(self, columns: Columns) -> Floats:
        return self.model.probabilities(self._inputs(columns))

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return list(map(Verdict.of, self.probabilities(self.columns(examples))))

    def explain(self, use: Use) -> list[tuple[str, float, float]]:
        """Each feature's value, and what it adds to the log-odds of literal."""
        inputs = self._inputs(self.columns([use]))
        return list(
            zip(self.names, inputs[0].tolist(), self.model.pulls(inputs)[0].tolist(), strict=True)
        )

    def save(self, folder: Path) -> None:
        write_json(folder / "features.json", [self.names, self.model._asdict()])

    def load(self, folder: Path) -> None:
        self.names, model = read_json(folder / "features.json")
        self.model = Logistic(**model)

    def _inputs(self, columns: Columns) -> Floats:
        return np.stack([columns[name] for name in self.names], 1)


class _OneFeature:
    """Literal where the feature is above `threshold`."""

    feature: str
    threshold = 0.5

    def __init__(self, config: Any, setup: Setup) -> None:
        if OFF in vars(config).values():
            raise refusal(f"{self.feature} cannot do without its model", "Name one.")
        self.config = config
        self.models = Models(setup.device)

    def values(self, uses: Sequence[Use]) -> Floats:
        return extract(uses, self.config, self.models)[self.feature]

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        check_models(self.config)

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return [
            Verdict(int(value > self.threshold), value) for value in self.values(examples).tolist()
        ]

    def save(self, folder: Path) -> None:
        write_json(folder / "bar.json", self.threshold)

    def load(self, folder: Path) -> None:
        self.threshold = read_json(folder / "bar.json")


class Hassub(_OneFeature):
    """Literal if mask filling offers one of the expression's own words."""

    feature = "Hassub"

    def values(self, uses: Sequence[Use]) -> Floats:
        return substitution(uses, self.config.masker, self.models)[self.feature]


class Trans(_OneFeature):
    """Literal if the expression survives back-translation."""

    feature = "Trans"


class Sentiment(_OneFeature):
    """Literal if the sentence is more neutral than the training mean."""

    feature = "Sentiment"

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        self.threshold = float(self.values(train).mean())
