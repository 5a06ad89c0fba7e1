"""`mwebench score`, `validate` and `demo`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mwebench.cli import options
from mwebench.home import tell

if TYPE_CHECKING:
    from mwebench.evaluation import Evaluation
    from mwebench.report import Report
    from mwebench.resampling import Resampling

SAMPLE = Path(__file__).parent.parent / "sample"


def show(reports: "Sequence[Report]", form: str) -> None:
    from mwebench.render.scores import render_reports

    for note in dict.fromkeys(note for report in reports for note in report.notes):
        tell(note)
    click.echo(render_reports(reports, form), nl=False)


def _one_of(argument: str | None, option: str | None) -> str:
    if (argument is None) == (option is None):
        raise click.UsageError("Give the predictions once: a file, a folder or a zip.")
    return "/dev/stdin" if "-" in {argument, option} else argument or option or ""


@click.command()
@click.argument("predictions", metavar="PRED", required=False)
@click.option("--pred", metavar="FILE", help="PRED, as the official script takes it.")
@options.gold_options()
@options.format_option(*options.SCORE_FORMATS)
@options.resampling_options()
@click.option("--save", metavar="NAME", help="Store the result under this name.")
@click.option("--track", help="With --save: such as open or closed.")
@click.option("--system-seed", type=int, help="With --save: keep it as this seed of the system.")
@click.option("--about", multiple=True, metavar="KEY=VALUE", help="With --save: such as encoder=…")
@click.option("--replace", is_flag=True, help="With --save: overwrite what has that name.")
def score(predictions: str | None, pred: str | None, form: str, **choice: Any) -> None:
    """Score a .cupt or CSV file, or a folder or zip of them.

    With no options, the benchmark, language and split are recognised from the contents.
    """
    from mwebench.scoring import Scorer

    path = _one_of(predictions, pred)
    saving = {key: choice.pop(key) for key in ("save", "track", "system_seed", "about", "replace")}
    if saving["save"] is None and any(saving.values()):
        raise click.UsageError("--track, --system-seed, --about and --replace go with --save.")
    scorer = Scorer(**choice)
    evaluations = scorer.evaluate(path)
    show([evaluation.report(scorer.resampling) for evaluation in evaluations], form)
    if saving["save"] is not None:
        _save(evaluations, scorer.resampling, **saving)


def _save(
    evaluations: "Sequence[Evaluation]",
    resampling: "Resampling",
    save: str,
    track: str | None,
    system_seed: int | None,
    about: Sequence[str],
    replace: bool,
) -> None:
    from mwebench.results.entry import RUN_DETAILS, draft
    from mwebench.results.store import Store

    system = options.pairs(about, "--about") | ({"track": track} if track else {})
    details = {key: system.pop(key) for key in RUN_DETAILS if key in system}
    drafts = [
        draft(save, one, resampling, system, system_seed or 0, details) for one in evaluations
    ]
    for outcome in Store().save(drafts, replace, as_seed=system_seed is not None):
        tell(outcome)


@click.command()
@click.argument("predictions", metavar="PRED", required=False)
@click.option("--pred", metavar="FILE", help="PRED, as the official script takes it.")
@options.gold_options()
def validate(predictions: str | None, pred: str | None, **choice: Any) -> None:
    """Check predictions against the blind or gold file, without scoring."""
    from mwebench.faults import printable
    from mwebench.scoring import Scorer

    path = _one_of(predictions, pred)
    for verdict in Scorer(**choice, lazy=True).validate(path):
        click.echo(printable(verdict))


@click.command()
@options.format_option(*options.SCORE_FORMATS)
def demo(form: str) -> None:
    """Score the bundled sample of both tasks. Needs no download."""
    from mwebench.scoring import Scorer

    tell(f"Scoring a small model-labelled sample. In {SAMPLE} you can run:")
    tell("  mwebench score pred.cupt --gold gold.cupt --train train.cupt --lang EN")
    tell("  mwebench score pred.csv --gold gold.csv")
    cupt = Scorer(SAMPLE / "gold.cupt", train=SAMPLE / "train.cupt", lang="EN")
    sheet = Scorer(SAMPLE / "gold.csv")
    show([cupt.score(SAMPLE / "pred.cupt"), sheet.score(SAMPLE / "pred.csv")], form)
