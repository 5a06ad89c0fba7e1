"""`mwebench host`: an organiser's commands."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mwebench.base import files
from mwebench.base.faults import Fault, InputError, counted, listed, printable, refusal
from mwebench.base.home import tell
from mwebench.base.sources import Source, members
from mwebench.cli.options import show
from mwebench.render.table import Table
from mwebench.tasks.registry import TASKS

if TYPE_CHECKING:
    from mwebench.hosting.competition import Competition

_PATH = click.Path(path_type=Path)
_TIME = click.DateTime(["%Y-%m-%dT%H:%M%z", "%Y-%m-%dT%H:%M:%S%z"])
_replace = click.option("--replace", is_flag=True, help="Overwrite what is there.")


def _open(context: click.Context, parameter: click.Parameter, path: Path) -> "Competition":
    from mwebench.hosting.competition import Competition

    return Competition(path)


_task = click.argument("competition", metavar="TASK.toml", type=_PATH, callback=_open)


def _only(option: str, choices: Sequence[str]) -> str:
    """The default of an option, which has one only if there is nothing to choose."""
    if len(choices) > 1:
        raise click.UsageError(f"Give {option}: there are {listed(choices)}.")
    return choices[0]


@click.group()
def host() -> None:
    """Run a shared task. `mwebench leaderboard --task TASK.toml` serves it."""


@host.command()
@click.argument("path", metavar="[TASK.toml]", type=_PATH, default="task.toml")
@click.option("--task", type=click.Choice(list(TASKS)), default=next(iter(TASKS)))
def init(path: Path, task: str) -> None:
    """Write a task file to edit."""
    from mwebench.hosting.rules import template

    if path.exists() or path.suffix != ".toml":
        raise refusal("this is not a new .toml file", "Name one.", str(path))
    files.write(path, template(TASKS[task]))
    tell(f"Edit {path}, put the data beside it, and run `mwebench host check {path}`.")


@host.command()
@_task
@click.option("--out", type=_PATH, default="blind", show_default=True, help="For the blind files.")
def check(competition: "Competition", out: Path) -> None:
    """Check the task and its data, and write the blind files."""
    from mwebench.hosting import handouts, scoring

    scoring.require_current(competition)
    handouts.write_blind_files(competition, out)
    show(handouts.data_tables(competition), notes=[f"The blind files are in {out}."])


@host.command("add-team")
@_task
@click.argument("name", required=False)
@click.option("--from", "file", metavar="FILE", help="Add a team for each line, and print a CSV.")
def add_team(competition: "Competition", name: str | None, file: str | None) -> None:
    """Add a team and print its token, which cannot be shown again."""
    from mwebench.hosting import teams

    if file is not None and name is None:
        tokens = teams.add(competition, teams.names_in(Source.of(file)))
        show([Table("", ["team", "token"], list(tokens.items()))], "csv")
    elif name is not None and file is None:
        (token,) = teams.add(competition, [name]).values()
        click.echo(token)
    else:
        raise click.UsageError("Give either a NAME or --from FILE.")


@host.command()
@_task
@click.argument("name")
def revoke(competition: "Competition", name: str) -> None:
    """Stop a team's token from working. Its submissions stay."""
    from mwebench.hosting import teams

    teams.revoke(competition, name)


@host.command("teams")
@_task
def list_teams(competition: "Competition") -> None:
    """List the teams."""
    from mwebench.hosting import teams

    sent = Counter(one.team for one in competition.submissions())
    rows = [(name, sent[name], state) for name, state in teams.token_states(competition).items()]
    show([Table("Teams", ["Team", "Submissions", "Token"], rows)])


@host.command()
@_task
@click.argument("file")
@click.option("--team", metavar="NAME", help="The team that sent it.")
@click.option("--baseline", metavar="NAME", help="Or the name of a system of your own.")
@click.option("--phase", metavar="NAME", help="Needed if there are several.")
@click.option("--track", metavar="NAME", help="Needed if there are several.")
@click.option("--received", type=_TIME, metavar="TIME", help="Such as 2027-03-01T17:30+01:00.")
@click.option("--partial", is_flag=True, help="Accept it with languages missing, which count as 0.")
def submit(
    competition: "Competition",
    file: str,
    team: str | None,
    baseline: str | None,
    phase: str | None,
    track: str | None,
    received: datetime | None,
    partial: bool,
) -> None:
    """Enter a file, folder or zip for a team or as a baseline, whatever the date and quota."""
    from mwebench.hosting import submitting, teams

    if bool(team) == bool(baseline):
        raise click.UsageError("Give either --team or --baseline.")
    rules, name = competition.rules, team or teams.baseline_name(baseline or "")
    chosen = rules.phase(phase or _only("--phase", [one.name for one in rules.phases]))
    track = track or _only("--track", rules.tracks)
    try:
        number = submitting.enter(
            competition, name, chosen, track, _upload(file), received, partial
        )
    except submitting.LanguagesMissing as error:
        raise InputError(error.faults[0]._replace(remedy="Add --partial to enter it.")) from None
    click.echo(f"Entered as submission {number} of {name}, in {chosen.name}, {track} track.")
    place = (name, chosen.name, track)
    *_, last = (
        one
        for one in competition.submissions()
        if (one.team, one.phase, one.track) == place and not one.set_aside
    )
    if rules.counts == "last" and last.number != number:
        click.echo(f"It does not count: submission {last.number} was received later.")


def _upload(file: str) -> Source:
    """A file as it is, or a folder as a zip."""
    if not (folder := Path(file)).is_dir():
        return Source.of(file)
    name = folder.resolve().name
    inside = {Path(name, Path(one.name).relative_to(folder)): one for one in members(folder)[0]}
    contents = {path.as_posix(): source.read() for path, source in inside.items()}
    return Source.from_bytes(f"{name}.zip", files.zipped(contents))


@host.command()
@_task
@click.option("--set-aside", is_flag=True, help="Stop counting those that cannot be scored.")
def rescore(competition: "Competition", set_aside: bool) -> None:
    """Score every submission against the corrected gold, and show what moved."""
    from mwebench.hosting import scoring

    moved, faults = scoring.rescore(competition, set_aside)
    for line in moved or ["Nothing moved."]:
        click.echo(printable(line))
    if faults:
        cause = f"{counted(len(faults), 'submission')} cannot be scored on this gold"
        raise InputError(Fault(cause, "Undo that correction, or add --set-aside."), *faults)


@host.command()
@_task
@click.argument("old")
@click.argument("new")
def rename(competition: "Competition", old: str, new: str) -> None:
    """Move the submissions of a phase or track to the name that the task file now gives it."""
    tell(f"Moved {counted(competition.rename(old, new), 'submission')} to {new}.")


@host.command()
@_task
@click.option("--out", type=_PATH, default="site", show_default=True)
def publish(competition: "Competition", out: Path) -> None:
    """Write the results of the ended phases as a static site."""
    from mwebench.hosting import publishing

    click.echo(publishing.publish(competition, out))


@host.command()
@_task
@_replace
def release(competition: "Competition", replace: bool) -> None:
    """Copy the gold and the counted submissions into the ordinary store, for all to see."""
    from mwebench.hosting import releasing

    for line in releasing.release(competition, replace):
        click.echo(printable(line))


@host.command()
@_task
@click.argument("file", type=_PATH)
@_replace
def backup(competition: "Competition", file: Path, replace: bool) -> None:
    """Copy the teams and submissions to FILE. The server may be running."""
    from mwebench.hosting import backups

    backups.back_up(competition, file, replace)
    tell(f"Backed up to {file}. It holds gold, so keep it private.")


@host.command()
@_task
@click.argument("file", type=_PATH)
@_replace
def restore(competition: "Competition", file: Path, replace: bool) -> None:
    """Put the submissions back as they are in FILE. Tokens stay as they are now."""
    from mwebench.hosting import backups, scoring

    for line in backups.restore(competition, file, replace):
        tell(line)
    try:
        scoring.require_current(competition)
    except InputError as error:
        tell(f"No score is shown yet: {error}")


@host.command()
@_task
@click.argument("phase")
@click.option("--out", type=_PATH, default="codabench", show_default=True)
def codabench(competition: "Competition", phase: str, out: Path) -> None:
    """Write a phase's scoring program and reference bundle for Codabench."""
    from mwebench.hosting.codabench import write_bundles

    write_bundles(competition, competition.rules.phase(phase), out)
    click.echo(out)
