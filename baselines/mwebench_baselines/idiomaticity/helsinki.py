"""The Helsinki system (Itkonen, Tiedemann and Creutz 2022, section 3.4) and its variants."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock

from mwebench.base.arrays import Floats, digest
from mwebench.base.faults import refusal
from mwebench.base.files import replacing_folder
from mwebench.base.home import home, tell
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench_baselines.configs import BertConfig, HelsinkiConfig
from mwebench_baselines.idiomaticity.bert import Bert
from mwebench_baselines.idiomaticity.cache import cached
from mwebench_baselines.idiomaticity.extraction import Columns
from mwebench_baselines.idiomaticity.features import Features, check_models
from mwebench_baselines.idiomaticity.sbert import Sbert
from mwebench_baselines.settings import model_key
from mwebench_baselines.system import Dev, Setup, Verdict, read_json, write_json

_TRANS_BONUS = 0.05


def combine(
    main: Floats, features: Floats, sbert: Floats | None, columns: Columns, config: HelsinkiConfig
) -> list[Verdict]:
    """Join the models' probabilities of literal. With `sbert`, the three vote."""
    nowhere = np.zeros(len(main), bool)
    quotes, caps, hassub = (columns.get(name, nowhere) > 0 for name in ("Quotes", "Caps", "Hassub"))
    survived = columns.get("Trans", nowhere) > 0
    models = np.stack([main, features] if sbert is None else [main, features, sbert])
    if sbert is None:
        confidence = np.abs(models - 0.5) + _TRANS_BONUS * (survived & (models > 0.5))
        probability = np.where(confidence[0] >= confidence[1], main, features)
    else:
        probability = np.median(models, 0)
    labels = probability > 0.5
    disagree = (models > 0.5).any(0) != (models > 0.5).all(0)
    may_override = {"always": ~nowhere, "agree": disagree, "never": nowhere}[config.overrides]
    labels[may_override & (quotes | (~survived if config.trans_override else nowhere))] = False
    labels[may_override & (caps | hassub)] = True
    # A rule has no probability of its own, so one that overturns the models is given as certain.
    probability = np.where(labels == (probability > 0.5), probability, labels)
    return list(map(Verdict, labels.astype(int).tolist(), probability.tolist()))


class _TunedEncoder:
    """A fine-tuned encoder, trained once for all the variants that use it."""

    def __init__(self, config: BertConfig, setup: Setup) -> None:
        self.config = config
        self.setup = replace(setup, facts={})
        self.folder = Path()
        self.system: Bert | None = None

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        recipe = (
            self.config,
            model_key(self.config.encoder),
            self.setup.seed,
            train,
            dev and dev.examples,
        )
        self.folder = home() / "models" / f"part-{digest(repr(recipe).encode())}"
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # Variants that run side by side wait for the one that is training their common part.
        with FileLock(self.folder.with_suffix(".lock")):
            self._train(train, dev)

    def _train(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        if self.folder.is_dir():
            tell(f"Reusing the trained {self.config.encoder} in {self.folder}.")
            return
        checkpoints = self.setup.checkpoints and self.setup.checkpoints / self.folder.name
        self.system = Bert(self.config, replace(self.setup, checkpoints=checkpoints))
        self.system.fit(train, dev)
        with replacing_folder(self.folder) as scratch:
            self.system.save(scratch)
            write_json(scratch / "facts.json", self.setup.facts)

    def probabilities(self, uses: Sequence[Use]) -> Floats:
        by_text = {repr(replace(use, id="", label=None)): use for use in uses}

        def compute(texts: list[str]) -> Floats:
            if not self.system:
                self.system = Bert(self.config, self.setup)
                self.system.load(self.folder)
            return np.array(
                [one.probability for one in self.system.predict([by_text[t] for t in texts])]
            )

        texts = [repr(replace(use, id="", label=None)) for use in uses]
        return cached("classifying", str(self.folder), texts, compute)


class Helsinki:
    """A main classifier, joined with the feature model by `combine`."""

    def __init__(self, config: HelsinkiConfig, setup: Setup) -> None:
        if not config.is_possible:
            raise refusal("trans_override needs back-translation", "Switch one of them back.")
        self.config = config
        self.setup = setup
        self.features = None if config.combine == "alone" else Features(config, setup)
        uses_sbert = config.model == "sbert" or config.combine == "vote"
        self.sbert = Sbert(config, setup) if uses_sbert else None
        self.linear: list[Features | Sbert] = [one for one in (self.features, self.sbert) if one]
        baseline = BertConfig(encoder=config.encoder, epochs=config.epochs, rate=config.rate)
        pairs = replace(baseline, context=False, mwe=True)
        if config.pairs:
            baseline = pairs
        english = replace(pairs, encoder=config.english_encoder)
        parts = {
            "sbert": {},
            "bert": {"rest": baseline},
            "ml1": {"english": english, "rest": baseline},
            "ml2": {"english": english, "rest": pairs},
        }[config.model]
        self.parts = {name: _TunedEncoder(part, setup) for name, part in parts.items()}

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        check_models(self.config)
        for system in self.linear:
            system.fit(train, dev)
        for name, part in self.parts.items():
            whole = name == "rest" and self.config.model != "ml2"
            rows = [use for use in train if whole or self._part_for(use) == name]
            if not rows:
                which = "English" if name == "english" else "other than English"
                cause = f"{self.config.model} needs training rows that are {which}"
                raise refusal(cause, "Use `--set model=bert`.")
            part.fit(rows, dev if whole or not dev else self._narrowed(dev, name))
            self.setup.facts.update(read_json(part.folder / "facts.json"))

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        main = np.zeros(len(examples))
        sbert = (
            np.array([v.probability for v in self.sbert.predict(examples)]) if self.sbert else main
        )
        for name, part in self.parts.items():
            rows = [at for at, use in enumerate(examples) if self._part_for(use) == name]
            main[rows] = part.probabilities([examples[at] for at in rows])
        main = main if self.parts else sbert
        if not self.features:
            return list(map(Verdict.of, main))
        columns = self.features.columns(examples)
        third = sbert if self.config.combine == "vote" else None
        return combine(main, self.features.probabilities(columns), third, columns, self.config)

    def explain(self, use: Use) -> list[tuple[str, float, float]]:
        return self.features.explain(use) if self.features else []

    def save(self, folder: Path) -> None:
        for system in self.linear:
            system.save(folder)
        for name, part in self.parts.items():
            shutil.copytree(part.folder, folder / name)

    def load(self, folder: Path) -> None:
        for system in self.linear:
            system.load(folder)
        for name, part in self.parts.items():
            part.folder = folder / name

    def _part_for(self, use: Use) -> str:
        return "english" if use.language == "EN" and "english" in self.parts else "rest"

    def _narrowed(self, dev: Dev[Use], name: str) -> Dev[Use] | None:
        return dev.only({use.language for use in dev.examples if self._part_for(use) == name})
