"""span: logistic regression on the expression's vector, and on how well its words cohere.

Training data has many rows but few expressions, which a fine-tuned encoder learns by heart. So
the encoders stay as they are, and the regression is held back hard.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from mwebench.base.arrays import Floats
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.locating import words_of
from mwebench_baselines.configs import SpanConfig
from mwebench_baselines.idiomaticity.extraction import surface
from mwebench_baselines.idiomaticity.features import check_models
from mwebench_baselines.idiomaticity.logistic import labels_of
from mwebench_baselines.idiomaticity.vectors import (
    Passage,
    VectorReader,
    Vectors,
    in_sentence,
    out_of_sentence,
)
from mwebench_baselines.neural.device import choose_device
from mwebench_baselines.progress import progress
from mwebench_baselines.settings import OFF
from mwebench_baselines.system import Dev, Setup, Verdict, read_json, write_json

_UPPER_HALF = [(5 / 12, 11 / 12)]
_QUARTERS = [(0.0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1.0)]
_SURFACE_SCALE = 20
_ROWS_AT_ONCE = 1024

# Each half in the sentence, the rest of the sentence, and each half alone.
FIRST, SECOND, REST, FIRST_ALONE, SECOND_ALONE = range(5)
# Languages put the head first or last, so each likeness is summed over both orders.
_LIKENESSES = [
    [(FIRST, SECOND)],
    [(FIRST_ALONE, SECOND_ALONE)],
    [(FIRST, REST), (SECOND, REST)],
    [(FIRST_ALONE, REST), (SECOND_ALONE, REST)],
    [(FIRST, FIRST_ALONE), (SECOND, SECOND_ALONE)],
    [(FIRST, SECOND_ALONE), (SECOND, FIRST_ALONE)],
]


def cohesion(vectors: Floats) -> Floats:
    """Cosines in each band, from [row, band, place, width]. They are low for an idiom."""
    unit = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)
    cosines = unit @ unit.swapaxes(-1, -2)
    return np.hstack([sum(cosines[..., a, b] for a, b in pairs) for pairs in _LIKENESSES])


def row_weights(uses: Sequence[Use]) -> Floats:
    """Each expression counts once, and then in each language both labels count the same."""
    rows = Counter(map(_expression, uses))
    weights = np.array([1 / rows[_expression(use)] for use in uses])
    language = np.unique([use.language for use in uses], return_inverse=True)[1]
    group = 2 * language + labels_of(uses)
    weights *= np.bincount(language, weights)[language] / np.bincount(group, weights)[group]
    return weights / weights.sum()  # type: ignore[no-any-return]


def expression_shifts(uses: Sequence[Use], odds: Floats, variance: float) -> dict[str, float]:
    """The likeliest shift of the log-odds for each expression, under a normal prior."""
    names, which = np.unique(list(map(_expression, uses)), return_inverse=True)
    labels = labels_of(uses)
    shifts = np.zeros(len(names))
    # The slope of the log-posterior falls as a shift grows, so bisection finds its zero.
    for step in 0.5 ** np.arange(-4, 16):
        errors = np.bincount(which, labels - _logistic(odds + shifts[which]))
        shifts += step * np.sign(variance * errors - shifts)
    return dict(zip(names.tolist(), shifts.tolist(), strict=True))


class Span:
    def __init__(self, config: SpanConfig, setup: Setup) -> None:
        self.config = config
        self.setup = setup
        self.device = choose_device(setup.device, config.precision)
        self.encoder = VectorReader(config.encoder, "encoder", _UPPER_HALF, self.device)
        self.embedder = VectorReader(config.embedder, "embedder", _QUARTERS, self.device)
        self.learnt: dict[str, Floats] = {}
        self.shifts: dict[str, float] = {}

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        from sklearn.linear_model import LogisticRegression

        check_models(self.config)
        weights = row_weights(train)
        self.learnt = {}
        inputs = self._inputs(train, VectorReader.read_cached)
        model = LogisticRegression(C=1 / self.config.penalty, max_iter=1000)
        model.fit(inputs, labels_of(train), weights)
        self.learnt |= {"weights": model.coef_[0], "intercept": model.intercept_}
        self.shifts = expression_shifts(train, model.decision_function(inputs), self.config.memory)
        self.setup.facts["device"] = str(self.device)

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        verdicts: list[Verdict] = []
        with progress("Labelling", len(examples)) as advance:
            for start in range(0, len(examples), _ROWS_AT_ONCE):
                uses = examples[start : start + _ROWS_AT_ONCE]
                odds = self._inputs(uses, VectorReader.read) @ self.learnt["weights"]
                odds += [self.shifts.get(_expression(use), 0) for use in uses]
                verdicts += map(Verdict.of, _logistic(odds + self.learnt["intercept"]))
                advance(len(uses))
        return verdicts

    def save(self, folder: Path) -> None:
        write_json(folder / "leanings.json", self.shifts)
        save_file(self.learnt, folder / "span.safetensors")

    def load(self, folder: Path) -> None:
        self.shifts = read_json(folder / "leanings.json")
        self.learnt = load_file(folder / "span.safetensors")

    def _inputs(
        self, uses: Sequence[Use], read: Callable[[VectorReader, Sequence[Passage]], Vectors]
    ) -> Floats:
        passages = list(map(in_sentence, uses))
        own = read(self.encoder, passages)[:, 0, [FIRST, SECOND]].mean(1, np.float32)
        flags = np.column_stack(list(surface(uses).values()))
        inputs = [self._standardised("vector", own), _SURFACE_SCALE * flags]
        if self.config.embedder != OFF:
            mwes, which = np.unique([use.mwe for use in uses], return_inverse=True)
            alone = read(self.embedder, [half for mwe in mwes for half in out_of_sentence(mwe)])
            firsts, seconds = (alone[at::2, :, :1][which] for at in range(2))
            places = np.concatenate([read(self.embedder, passages), firsts, seconds], 2, dtype="f4")
            likeness = cohesion(self._standardised("places", places))
            inputs.append(self.config.cohesion * self._standardised("cohesion", likeness))
        return np.hstack(inputs)

    def _standardised(self, name: str, values: Floats) -> Floats:
        """In standard deviations of the first values under this name, which are training's."""
        if name not in self.learnt:
            spread = values.std(0)
            # What is the same in every training row has nothing to teach.
            scale = np.divide(1, spread, where=spread > 1e-4, out=np.zeros_like(spread))
            self.learnt[name] = np.stack([values.mean(0), scale])
        mean, scale = self.learnt[name]
        return (values - mean) * scale  # type: ignore[no-any-return]


def _logistic(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))


def _expression(use: Use) -> str:
    return " ".join(words_of(use.mwe.casefold()))
