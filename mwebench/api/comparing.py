"""Significance tests from Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mwebench.analysis import comparison
from mwebench.analysis.outputs import OutputFinder
from mwebench.api import arguments
from mwebench.api.arguments import Data, Predictions, in_python_terms, speaking_python
from mwebench.api.display import Result
from mwebench.render.comparisons import comparison_document
from mwebench.render.formats import Document
from mwebench.stats.resampling import Resampling


class Comparison(comparison.Comparison, Result):
    """Each system's `scores`, and the test of each of the `pairs`."""

    def __repr__(self) -> str:
        return self.to_text()

    def _document(self) -> Document:
        return comparison_document(self)


def compare(
    *systems: Predictions,
    names: Sequence[str] = (),
    metric: str | Iterable[str] = (),
    gold: Data | None = None,
    train: Data | Iterable[Data] = (),
    benchmark: str | Path | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    truncated: bool = False,
    resamples: int = 10_000,
    seed: int = 0,
) -> Comparison:
    """Test every pair of systems: files, saved names or predictions in memory.

    They may also come as one list, or as one mapping from their names.
    `gold`, `train`, `benchmark`, `lang`, `split` and `truncated` are as for `score`.
    """
    labels = arguments.texts("names", names)
    if len(systems) == 1 and isinstance(given := systems[0], Mapping):
        labels, systems = labels or list(map(str, given)), tuple(given.values())
    elif len(systems) == 1 and isinstance(given, list | tuple):
        systems = tuple(given)
    with speaking_python():
        finder = OutputFinder(*arguments.gold_options(gold, train, benchmark, lang, split))
        metrics, resampling = arguments.texts("metric", metric), Resampling(resamples, seed)
        marked = [arguments.marked(system, truncated) for system in systems]
        found = comparison.compare_given(marked, labels, metrics, finder, resampling)
    return Comparison(**vars(replace(found, notes=list(map(in_python_terms, found.notes)))))
