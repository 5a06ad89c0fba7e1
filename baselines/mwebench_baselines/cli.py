"""`mwebench systems`, `run`, `predict` and `experiment`."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mwebench.base.faults import InputError, listed, quoted, refusal
from mwebench.base.home import home, tell
from mwebench.cli import options
from mwebench.cli.options import check_out, out_option, put, show
from mwebench.cli.score import show_reports

_FOLDER = click.Path(file_okay=False, path_type=Path)
_device = click.option("--device", default="auto", help="auto, cpu, mps, cuda or cuda:N.")
_set = click.option(
    "--set", "sets", multiple=True, metavar="KEY=VALUE", help="A setting; repeatable."
)
_replace = click.option("--replace", is_flag=True, help="Overwrite a result of the same name.")


@click.command()
@click.argument("name", required=False)
@options.format_option()
def systems(name: str | None, form: str) -> None:
    """List the systems, or the settings of one."""
    from mwebench.render.table import Table
    from mwebench_baselines.settings import spelt
    from mwebench_baselines.system import recipes

    known = recipes()
    if not name:
        rows = [[recipe.name, recipe.task.name, recipe.summary] for recipe in known]
        note = "`mwebench systems NAME` lists its settings, which `run --set KEY=VALUE` changes."
        return show([Table("Systems", ["Name", "Task", "What it is"], rows, [note])], form)
    tables = [
        Table(
            f"{recipe.name} ({recipe.task.name}): {recipe.summary}",
            ["Setting", "Default", "Meaning"],
            [
                [f.name, spelt(f.default), f.metadata.get("doc", "")]
                for f in dataclasses.fields(recipe.config)
            ],
            [
                f"For {setting}: {listed(f'{k}={spelt(v)}' for k, v in preset.items())}."
                for setting, preset in recipe.presets.items()
            ],
        )
        for recipe in known
        if recipe.name == name
    ]
    if not tables:
        names = listed(dict.fromkeys(recipe.name for recipe in known))
        raise refusal(f"there is no system {quoted(name)}", f"There are {names}.")
    return show(tables, form)


@click.command()
@click.argument("system")
@options.benchmark_options()
@click.option("--train", multiple=True, metavar="FILE", help="Your own training data; repeatable.")
@click.option("--dev", metavar="FILE", help="Your own dev data; scored if there is no --test.")
@click.option("--test", metavar="FILE", help="Your own data to predict, and score if it has gold.")
@click.option(
    "--regime", type=click.Choice(["mono", "all", "heldout"]), help="Whose data to train on."
)
@click.option("--train-lang", multiple=True, metavar="CODE", help="Narrows all and heldout.")
@click.option(
    "--extra", multiple=True, metavar="DATA", help="BENCHMARK[:LANG,LANG] or [LANG=]FILE."
)
@click.option("--encoder", metavar="NAME", help="A Hugging Face encoder or a folder.")
@click.option("--seed", default=0, show_default=True)
@_device
@_set
@click.option("--out", type=_FOLDER, help="For the model and predictions.")
@click.option("--name", "--save", help="The name to store the result under.")
@click.option("--dry-run", is_flag=True, help="Count examples, requests and tokens; run nothing.")
@_replace
@options.format_option(official=True)
def run(
    encoder: str | None,
    sets: Sequence[str],
    device: str,
    out: Path | None,
    dry_run: bool,
    replace: bool,
    form: str,
    **asked: Any,
) -> None:
    """Train a system, predict, score and store. Scores dev unless given --split."""
    from mwebench.base.languages import language_codes
    from mwebench.render.scores import weights_table
    from mwebench.results.store import Store
    from mwebench.stats.resampling import Resampling
    from mwebench_baselines.running.dry_run import dry_run_table
    from mwebench_baselines.running.recording import record
    from mwebench_baselines.running.request import Request
    from mwebench_baselines.running.run import carry_out

    asked["lang"] = language_codes(asked["lang"])
    asked["train_lang"] = sorted(language_codes(asked["train_lang"]))
    given = options.pairs(sets, "--set") | ({"encoder": encoder} if encoder else {})
    request = Request(**asked, settings=given)
    if dry_run:
        show([dry_run_table(request)], form)
        return
    outputs = carry_out(request, out, device, replace)
    evaluation, draft = record(request, outputs)
    if evaluation:
        show_reports([evaluation.report(Resampling())], form)
    else:
        tell("There is no gold for these predictions, so they are not scored.")
        show_reports([], form if form == "json" else "table")
    if form == "table" and (weights := outputs[0].details.get("features")):
        click.echo()
        show([weights_table(weights)], form)
    if draft:
        try:
            tell(*Store().save([draft], replace))
        except InputError:
            tell("The run is kept: repeating it with --name or --replace trains nothing again.")
            raise


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("file", metavar="INPUT")
@out_option
@click.option("--lang", metavar="CODE", help="The input's language, for a model of several.")
@click.option("--explain", metavar="ID", help="Show what each feature adds for this row.")
@_device
def predict(
    model: Path, file: str, out: Path | None, lang: str | None, explain: str | None, device: str
) -> None:
    """Apply a trained system to a .cupt or .conllu file, or to a CSV with MWE and Target."""
    from mwebench.base.languages import language_codes
    from mwebench.base.sources import Source
    from mwebench_baselines.running import model_folder

    check_out(out, file)
    source, codes = Source.of(file), language_codes(lang)
    if codes[1:]:
        raise refusal("one file is one language", "Give --lang one code.")
    language = codes[0] if codes else None
    if explain:
        from mwebench_baselines.idiomaticity.explaining import explanation

        system, about = model_folder.load(model, device)
        data = model_folder.read_input(source, about, language)
        show([explanation(system, about["system"], data, explain)], "table")
    else:
        put(model_folder.apply(model, source, language, device), out)


@click.command()
@click.argument("name", metavar="NAME|FILE", required=False)
@click.option("--dry-run", is_flag=True, help="List the runs and what is missing; run nothing.")
@click.option("--fetch", is_flag=True, help="Download all data and models; run nothing.")
@click.option("--lang", multiple=True, metavar="CODE", help="Only these languages.")
@click.option("--encoder", multiple=True, metavar="NAME", help="Only rows with these encoders.")
@click.option("--seed", multiple=True, type=int, help="These seeds instead; repeatable.")
@click.option("--at-hand", is_flag=True, help="Only the languages and models on this machine.")
@_set
@click.option(
    "--device", "devices", default="auto", help="Several run side by side: cuda:0,cuda:1."
)
@click.option("--slurm", is_flag=True, help="Submit the runs to Slurm, and wait for them.")
@click.option("--slurm-set", multiple=True, metavar="KEY=VALUE", help="For sbatch: gres=gpu:1.")
@click.option("--keep-models", is_flag=True, help="Keep the trained weights too.")
@click.option("--out", type=_FOLDER, help="Where the runs' folders go.")
@_replace
@options.format_option()
def experiment(name: str | None, form: str, **given: Any) -> None:
    """Run a grid of runs and print its table. With no NAME, list the bundled ones."""
    from mwebench.base.languages import language_codes
    from mwebench.render.table import Table
    from mwebench_baselines.experiments import executors, grid
    from mwebench_baselines.experiments.schedule import Schedule
    from mwebench_baselines.experiments.tables import results_tables

    if not name:
        rows = [[key, grid.read_grid(key).title] for key in grid.bundled()]
        return show([Table("Experiments", ["Name", "Table"], rows)], form)
    sets = options.pairs(given["sets"], "--set")
    how = grid.Narrowing(
        language_codes(given["lang"]), given["encoder"], given["seed"], sets, given["at_hand"]
    )
    chosen = grid.narrowed(grid.read_grid(name), how)
    schedule = Schedule(chosen, (given["out"] or home() / "models").resolve())
    if given["dry_run"]:
        return show([schedule.dry_run()], form)
    if given["fetch"]:
        schedule.fetch()
        return click.echo("All data and models are on this machine.")
    devices, keep = given["devices"].split(","), given["keep_models"]
    executor = partial(executors.in_turn, device=devices[0], keep_models=keep)
    if given["slurm"] or given["slurm_set"]:
        sbatch = options.pairs(given["slurm_set"], "--slurm-set")
        executor = partial(executors.on_slurm, options=sbatch, device=devices[0], keep_models=keep)
    elif devices[1:]:
        executor = partial(executors.side_by_side, devices=devices, keep_models=keep)
    results = schedule.run(executor, given["replace"])
    *tables, table = results_tables(chosen, results.entries, long=form in {"json", "csv"})
    if results.failures:
        table = table._replace(notes=[*table.notes, f"Incomplete: {len(results.failures)} failed."])
    for note in table.notes if form == "csv" else ():
        tell(note)
    show([*tables, table], form)
    for failure in results.failures:
        tell(f"Failed: {failure}")
    if results.failures:
        raise SystemExit(1)
    return None
