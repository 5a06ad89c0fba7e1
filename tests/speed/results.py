"""Comparing, listing errors, and ranking a large store."""

import os
import random
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from mwebench.base.languages import ALL
from mwebench.benchmarks.declaration import builtin
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.results.drafts import draft
from mwebench.results.entry import Draft
from mwebench.results.store import Store
from mwebench.stats.resampling import Resampling
from tests.helpers import GA_SYSTEMS, ga_output
from tests.speed import timing
from tests.speed.timing import MWEBENCH, report

STORE_SIZES = (100, 1000)


@contextmanager
def store_of(folder, count):
    """In the block, commands use a store of this many entries."""
    with patch.dict(os.environ, MWEBENCH_DB=str(folder / f"{count}.sqlite")):
        fill_store(count)
        yield


def fill_store(count):
    """Entries of 14 languages with every metric, made by jittering a real one."""
    if len(Store().names()) >= count:
        return
    (evaluation,) = GoldResolver(GoldSpec()).evaluate(ga_output("MTLB-STRUCT.open"))
    real, rng = draft("x", evaluation, Resampling()).entry, random.Random(0)
    languages = builtin()["parseme-1.2"].languages

    def jittered():
        found = dict(real.scores["GA"])
        for metric in ("mwe", "token", "unseen"):
            ((_, _, predicted, gold),) = found[metric].counts
            correct = rng.randrange(1, predicted)
            f1 = 2 * correct / (predicted + gold)
            counts = ((correct, correct, predicted, gold),)
            found[metric] = found[metric]._replace(
                f1=f1, interval=(f1 * 0.9, f1 * 1.1), counts=counts
            )
        return found

    hashes = dict.fromkeys(languages, real.hashes["GA"])
    Store().save(
        Draft(
            replace(
                real,
                name=f"system {at}",
                hashes=hashes,
                scores={code: jittered() for code in (*languages, ALL)},
            ),
            {},
        )
        for at in range(count)
    )


def main(folder):
    timing.heading("Results", "conllu x 6")
    files = list(map(ga_output, GA_SYSTEMS))
    report(
        "Compare six GA systems, 10,000 resamples",
        timing.command([*MWEBENCH, "compare", *files])[0],
        6 * timing.ga_baseline(),
    )
    report("Errors of one GA system", timing.command([*MWEBENCH, "errors", files[1]])[0])
    ranking = [*MWEBENCH, "results", "--benchmark", "parseme-1.2", "--split", "test"]
    for count in STORE_SIZES:
        with store_of(folder, count):
            report(f"Rank {count:,} entries of 14 languages", timing.command(ranking)[0])
            on_three = timing.command([*ranking, "--lang", "DE,GA,HI"])[0]
            report("The same on three of the languages", on_three)
            saving = timing.command([*MWEBENCH, "score", files[1], "--save", "x"], 1)[0]
            report("Score and save into that store", saving)
