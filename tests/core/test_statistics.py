"""Intervals and tests keep their promises in seeded simulations."""

from itertools import product

import numpy as np
import pytest

from mwebench import IDENTIFICATION, IDIOMATICITY
from mwebench.base.languages import ALL
from mwebench.stats.counts import Counts
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import summarise
from mwebench.stats.significance import holm, paired_tests

TRIALS = 1000


def counts(**slices):
    rows = {name: np.column_stack([np.arange(len(t)), t[:, 0], t]) for name, t in slices.items()}
    return Counts("ab", len(next(iter(slices.values()))), rows)


def sentences(rng, size=300):
    """Two equally good systems, which find the same sentences hard."""
    gold, ease = rng.poisson(0.6, size), rng.beta(2, 2, size)
    systems = []
    for _ in range(2):
        correct = rng.binomial(gold, ease)
        systems.append(
            {"x": [counts(mwe=np.column_stack([correct, correct + rng.poisson(0.15, size), gold]))]}
        )
    return systems


def expressions(rng, scale=1):
    """As SemEval's dev: 30 and 20 expressions of about 15 rows, whose errors go together."""
    systems = [{}, {}]
    for language, size in (("EN", 30 * scale), ("PT", 20 * scale)):
        rows, ease = 5 + rng.poisson(10, size), rng.beta(3, 1, size)
        literal = rng.binomial(rows, rng.beta(0.4, 0.35, size))
        for system in systems:
            own = rng.beta(8 * ease + 0.01, 8 * (1 - ease) + 0.01)
            a, b = rng.binomial(rows - literal, own), rng.binomial(literal, own)
            idiomatic = np.column_stack([a, a + literal - b, rows - literal])
            system[language] = [
                counts(
                    idiomatic=idiomatic,
                    literal=np.column_stack([b, rows - idiomatic[:, 1], literal]),
                )
            ]
    return systems


def plain_f1(seeds):
    totals = {}
    for (one,) in seeds.values():
        for name, triple in one.totals.items():
            totals[name] = totals.get(name, 0) + np.array(triple)
    return np.mean([2 * c / (p + g) for c, _, p, g in totals.values()])


@pytest.mark.parametrize(
    ("task", "simulate", "huge"),
    [(IDENTIFICATION, sentences, 2_000_000), (IDIOMATICITY, expressions, 20_000)],
    ids=["sentences", "expressions"],
)
def test_error_rates(task, simulate, huge):
    rng, metric = np.random.default_rng(0), task.metrics.headline[0]
    truth = plain_f1(simulate(rng, huge)[0])
    rejected = covered = covered_difference = 0
    for trial in range(TRIALS):
        systems, resampling = simulate(rng), Resampling(seed=trial)
        (test,) = paired_tests(task.metrics, systems, metric, resampling)
        low, high = summarise(task.metrics, systems[0], resampling)[ALL][metric].interval
        rejected += test.p < 0.05
        covered += low <= truth <= high
        covered_difference += test.interval[0] <= 0 <= test.interval[1]
    assert 30 <= rejected <= 70
    assert 920 <= covered <= 970
    assert 920 <= covered_difference <= 970


def test_p_equals_enumerating_all_swaps():
    a, b = (system["x"][0].rows["mwe"][:, 2:] for system in sentences(np.random.default_rng(3), 12))
    f1 = lambda table: 2 * table[:, 0].sum() / table[:, 1:].sum()  # noqa: E731
    swaps = (np.array(mask)[:, None] for mask in product([False, True], repeat=12))
    exact = np.mean(
        [
            abs(f1(np.where(m, b, a)) - f1(np.where(m, a, b))) >= abs(f1(a) - f1(b)) - 1e-12
            for m in swaps
        ]
    )
    (test,) = paired_tests(
        IDENTIFICATION.metrics, [{"x": [counts(mwe=t)]} for t in (a, b)], "mwe", Resampling(20_000)
    )
    assert 0.02 < exact < 0.98
    assert test.p == pytest.approx(exact, abs=0.015)


def test_interval_equals_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    system = sentences(rng)[0]
    table = system["x"][0].rows["mwe"][:, 2:]
    c, p, g = table[rng.integers(len(table), size=(10_000, len(table)))].sum(1).T
    found = summarise(IDENTIFICATION.metrics, system, Resampling(10_000))[ALL]["mwe"].interval
    assert found == pytest.approx(np.percentile(2 * c / (p + g), [2.5, 97.5]), abs=0.004)


def test_seeds_are_averaged():
    a, b = sentences(np.random.default_rng(2))
    both = {"x": a["x"] + b["x"]}
    score = summarise(IDENTIFICATION.metrics, both, Resampling())[ALL]["mwe"]
    assert score.f1 == pytest.approx((plain_f1(a) + plain_f1(b)) / 2)
    assert score.spread == pytest.approx(abs(plain_f1(a) - plain_f1(b)) / 2**0.5)
    against_one, against_itself, _ = paired_tests(
        IDENTIFICATION.metrics, [both, a, both], "mwe", Resampling()
    )
    assert against_one.difference == pytest.approx(score.f1 - plain_f1(a))
    assert against_itself.p == 1


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
