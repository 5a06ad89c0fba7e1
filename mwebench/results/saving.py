"""Save what was just scored, as the command line, Python and the web page all do."""

from collections.abc import Mapping, Sequence
from typing import Any

from mwebench.benchmarks.declaration import OWN
from mwebench.evaluation.report import Evaluation
from mwebench.results.drafts import draft
from mwebench.results.store import Store
from mwebench.stats.resampling import Resampling


def save_evaluations(
    name: str,
    evaluations: Sequence[Evaluation],
    resampling: Resampling,
    about: Mapping[str, Any],
    seed: int | None = None,
    overwrite: bool = False,
) -> list[str]:
    """Store each as an entry, or with `seed` as that seed of one. Says what became of them."""
    drafts = [draft(name, one, resampling, about, seed or 0) for one in evaluations]
    said = Store().save(drafts, overwrite, as_seed=seed is not None, by_language=True)
    for evaluation, (entry, _) in zip(evaluations, drafts, strict=True):
        if evaluation.benchmark and entry.board.benchmark == OWN:
            said.append(
                f"The gold given is not that of {evaluation.benchmark.name} on this machine, "
                f"so the entry is under the benchmark {OWN}."
            )
    return said
