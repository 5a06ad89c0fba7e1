"""`mwebench score`, `validate` and `demo`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mwebench.base.faults import printable
from mwebench.base.home import tell
from mwebench.cli import options

if TYPE_CHECKING:
    from mwebench.evaluation.report import Report
    from mwebench.evaluation.resolver import GoldResolver

SAMPLE = Path(__file__).parent.parent / "sample"

_predictions = options.together(
    click.argument("predictions", metavar="PRED", required=False),
    click.option("--pred", metavar="FILE", help="PRED, as the official script takes it."),
)


def show_reports(reports: "Sequence[Report]", form: str) -> None:
    from mwebench.render.scores import reports_document

    notes = (note for report in reports for note in report.notes)
    options.show(reports_document(reports), form, notes)


def _resolver(**gold_options: Any) -> "GoldResolver":
    from mwebench.evaluation.gold_spec import GoldSpec
    from mwebench.evaluation.resolver import GoldResolver

    return GoldResolver(GoldSpec.of(**gold_options))


def _one_of(argument: str | None, option: str | None) -> str:
    if (argument is None) == (option is None):
        raise click.UsageError("Give the predictions once: a file, a folder or a zip.")
    return argument or option or ""


@click.command()
@_predictions
@options.gold_options()
@options.format_option(official=True)
@options.resampling_options()
@click.option("--save", metavar="NAME", help="Store the result under this name.")
@click.option("--track", help="With --save: such as open or closed.")
@click.option("--system-seed", type=int, help="With --save: keep it as this seed of the system.")
@click.option("--about", multiple=True, metavar="KEY=VALUE", help="With --save: such as encoder=…")
@click.option("--replace", is_flag=True, help="With --save: overwrite what has that name.")
# The official script's two other options change no score: pairing is always optimal here.
@click.option("--combinatorial", is_flag=True, hidden=True, expose_value=False)
@click.option("--debug", is_flag=True, hidden=True, expose_value=False)
def score(
    predictions: str | None,
    pred: str | None,
    form: str,
    resamples: int,
    seed: int,
    save: str | None,
    track: str | None,
    system_seed: int | None,
    about: Sequence[str],
    replace: bool,
    **gold_options: Any,
) -> None:
    """Score a file of predictions, or a folder or zip of them.

    With no options, the benchmark, language and split are recognised from the contents.
    """
    from mwebench.stats.resampling import Resampling

    path, resampling = _one_of(predictions, pred), Resampling(resamples, seed)
    if save is None and (track or about or replace or system_seed is not None):
        raise click.UsageError("--track, --system-seed, --about and --replace go with --save.")
    described = options.pairs(about, "--about") | ({"track": track} if track else {})
    evaluations = _resolver(**gold_options).evaluate(path)
    show_reports([evaluation.report(resampling) for evaluation in evaluations], form)
    if save is not None:
        from mwebench.results.saving import save_evaluations

        for line in save_evaluations(
            save, evaluations, resampling, described, system_seed, replace
        ):
            tell(line)


@click.command()
@_predictions
@options.gold_options()
def validate(predictions: str | None, pred: str | None, **gold_options: Any) -> None:
    """Check predictions against the blind or gold file, and the rules for an official upload."""
    for verdict, warnings in _resolver(**gold_options).validate(_one_of(predictions, pred)):
        click.echo(printable(verdict))
        for warning in warnings:
            tell(str(warning))


@click.command()
@options.format_option(official=True)
def demo(form: str) -> None:
    """Score the bundled sample of both tasks. Needs no download."""
    from mwebench.stats.resampling import Resampling

    tell(f"Scoring a small model-labelled sample. In {SAMPLE} you can run:")
    tell("  mwebench score pred.cupt --gold gold.cupt --train train.cupt --lang EN")
    tell("  mwebench score pred.csv --gold gold.csv")
    cupt = _resolver(gold=SAMPLE / "gold.cupt", train=[SAMPLE / "train.cupt"], lang="EN")
    evaluations = cupt.evaluate(SAMPLE / "pred.cupt")
    evaluations += _resolver(gold=SAMPLE / "gold.csv").evaluate(SAMPLE / "pred.csv")
    show_reports([evaluation.report(Resampling()) for evaluation in evaluations], form)
