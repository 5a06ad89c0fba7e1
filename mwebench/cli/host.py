"""`mwebench host`: an organiser's commands."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mwebench.base import files
from mwebench.base.faults import printable, refusal
from mwebench.base.home import tell
from mwebench.cli.options import show

if TYPE_CHECKING:
    from mwebench.hosting.competition import Competition

_PATH = click.Path(path_type=Path)
_replace = click.option("--replace", is_flag=True, help="Overwrite what is there.")


def _open(context: click.Context, parameter: click.Parameter, path: Path) -> "Competition":
    from mwebench.hosting.competition import Competition

    return Competition(path)


_task = click.argument("desk", metavar="TASK.toml", type=_PATH, callback=_open)


@click.group()
def host() -> None:
    """Run a shared task. `mwebench leaderboard --task TASK.toml` serves it."""


@host.command()
@click.argument("path", metavar="[TASK.toml]", type=_PATH, default="task.toml")
@click.option(
    "--task", type=click.Choice(["identification", "idiomaticity"]), default="identification"
)
def init(path: Path, task: str) -> None:
    """Write a task file to edit."""
    from mwebench.hosting.rules import template

    if path.exists() or path.suffix != ".toml":
        raise refusal("this is not a new .toml file", "Name one.", str(path))
    files.write(path, template(task))
    tell(f"Edit {path}, put the data beside it, and run `mwebench host check {path}`.")


@host.command()
@_task
@click.option("--out", type=_PATH, default="blind", show_default=True, help="For the blind files.")
def check(desk: "Competition", out: Path) -> None:
    """Validate the data, and write the blind files."""
    from mwebench.hosting import preparing

    show(preparing.check(desk, out), "table")


@host.command("add-team")
@_task
@click.argument("name")
def add_team(desk: "Competition", name: str) -> None:
    """Add a team and print its token, which cannot be shown again."""
    click.echo(desk.add_team(name))


@host.command()
@_task
@click.argument("name")
def revoke(desk: "Competition", name: str) -> None:
    """Stop a team's token from working. Its submissions stay."""
    desk.revoke(name)


@host.command()
@_task
def teams(desk: "Competition") -> None:
    """List the teams."""
    from mwebench.render.table import Cell, Table

    sent = [row.team for row in desk.received()]
    rows: list[list[Cell]] = [
        [name, sent.count(name), "revoked" if revoked else "valid"]
        for name, revoked in desk.teams().items()
    ]
    show([Table("Teams", ["Team", "Submissions", "Token"], rows)], "table")


@host.command()
@_task
def rescore(desk: "Competition") -> None:
    """Score every submission against the corrected gold, and show what moved."""
    for line in desk.rescore() or ["Nothing moved."]:
        click.echo(printable(line))


@host.command()
@_task
@click.option("--out", type=_PATH, default="site", show_default=True)
def publish(desk: "Competition", out: Path) -> None:
    """Write the results of the ended phases as a static site."""
    from mwebench.hosting import publish as finishing

    finishing.publish(desk, out)
    click.echo(out / "index.html")


@host.command()
@_task
@_replace
def release(desk: "Competition", replace: bool) -> None:
    """Copy the gold and the counted submissions into the ordinary store, for all to see."""
    from mwebench.hosting import publish as finishing

    for line in finishing.release(desk, replace):
        click.echo(printable(line))


@host.command()
@_task
@click.argument("file", type=_PATH)
@_replace
def backup(desk: "Competition", file: Path, replace: bool) -> None:
    """Copy the teams and submissions to FILE. The server may be running."""
    from mwebench.hosting.publish import copy_store

    copy_store(desk.store.path, file, replace)
    tell(f"Backed up to {file}.")


@host.command()
@_task
@click.argument("file", type=_PATH)
@_replace
def restore(desk: "Competition", file: Path, replace: bool) -> None:
    """Put the teams and submissions back as they are in FILE."""
    from mwebench.hosting.publish import copy_store

    copy_store(file, desk.store.path, replace)
    tell(f"Restored {desk.store.path}.")


@host.command()
@_task
@click.argument("phase")
@click.option("--out", type=_PATH, default="codabench", show_default=True)
def codabench(desk: "Competition", phase: str, out: Path) -> None:
    """Write a phase's scoring program and reference bundle for Codabench."""
    from mwebench.hosting.codabench import write_bundles

    write_bundles(desk, phase, out)
    click.echo(out)
