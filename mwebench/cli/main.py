"""The `mwebench` command. Each subcommand's module is loaded only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from mwebench._version import __version__
from mwebench.base.faults import InputError

_COMMANDS = {
    "score": "mwebench.cli.score",
    "validate": "mwebench.cli.score",
    "compare": "mwebench.cli.analysis",
    "errors": "mwebench.cli.analysis",
    "results": "mwebench.cli.results",
    "data": "mwebench.cli.data",
    "demo": "mwebench.cli.score",
    "convert": "mwebench.cli.convert",
    "concordance": "mwebench.cli.corpora",
    "agree": "mwebench.cli.corpora",
    "systems": "mwebench_baselines.cli",
    "run": "mwebench_baselines.cli",
    "predict": "mwebench_baselines.cli",
    "tag": "mwebench_baselines.tagging.cli",
    "experiment": "mwebench_baselines.cli",
    "leaderboard": "mwebench_dashboard.cli",
    "host": "mwebench.cli.host",
}
_LIGHT_COMMANDS = {
    name for name, module in _COMMANDS.items() if module.startswith("mwebench.") and name != "host"
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(_COMMANDS[cmd_name]), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mwebench")
def cli() -> None:
    """Score, compare and run systems for the PARSEME and SemEval MWE shared tasks."""


def main() -> None:
    if _LIGHT_COMMANDS.intersection(sys.argv[1:2]):
        # Starting a thread for each core costs more than these commands' matrix products.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # They make many small objects and no cycles, so collecting would only cost time.
        gc.disable()
    elif sys.argv[1:2] in (["run"], ["predict"], ["experiment"]):
        # A corpus is millions of small objects: go over them seldom.
        gc.set_threshold(1_000_000)
    # Looking for garbage as Python exits frees nothing that matters, and with torch takes a second.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="mwebench")
