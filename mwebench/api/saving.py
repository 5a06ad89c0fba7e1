"""Saving results from Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mwebench.api import arguments
from mwebench.api.arguments import Data, Predictions, in_python_terms, speaking_python
from mwebench.api.scoring import Report, only_report, reports_of
from mwebench.base.faults import quoted, refusal
from mwebench.base.home import tell
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.results.entry import checked_name
from mwebench.results.saving import save_evaluations
from mwebench.stats.resampling import Resampling


def save(
    predictions: Predictions,
    name: str,
    *,
    system_seed: int | None = None,
    track: str | None = None,
    about: Mapping[str, object] | None = None,
    replace: bool = False,
    gold: Data | None = None,
    train: Data | Iterable[Data] = (),
    benchmark: str | Path | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    truncated: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> Report:
    """Score predictions and store them under a name, as `mwebench score --save` does.

    With `system_seed` they join the entry as that seed of the system; `seed` is the resampling's.
    `about` describes the system, and is kept as text. The other options are those of `score`.
    """
    with speaking_python():
        name, described = checked_name(name), _described(about, arguments.text("track", track))
        system_seed = arguments.number("system_seed", system_seed)
        replace, resampling = arguments.flag("replace", replace), Resampling(resamples, seed)
        spec = GoldSpec.of(*arguments.gold_options(gold, train, benchmark, lang, split))
        evaluations = GoldResolver(spec).evaluate(arguments.marked(predictions, truncated))
        remedy = "Choose one with --benchmark and --split."
        report = only_report(reports_of(evaluations, resampling), remedy)
        said = save_evaluations(name, evaluations, resampling, described, system_seed, replace)
    for line in (*report.notes, *said):
        tell(in_python_terms(line))
    return report


def _described(about: object, track: str | None) -> dict[str, str]:
    given = {} if about is None else about
    if not isinstance(given, Mapping) or not all(isinstance(k, str) and k.strip() for k in given):
        remedy = 'Give a dictionary such as {"encoder": "xlm-roberta-base"}.'
        raise refusal(f"about cannot be {quoted(repr(about))}", remedy)
    described = {key.strip(): str(value).strip() for key, value in given.items()}
    return described | ({"track": track} if track else {})
