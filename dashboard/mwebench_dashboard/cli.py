"""`mwebench leaderboard`: start Streamlit with settings that are safe for a server."""

import os
import socket
from collections.abc import Sequence
from pathlib import Path

import click

from mwebench.base.extras import needing
from mwebench.base.faults import refusal

ALLOW_SAVE, TASK = "MWEBENCH_SERVER_ALLOWS_SAVE", "MWEBENCH_SERVER_TASK"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def streamlit_flags(host: str, port: int, names: Sequence[str], upload_mib: int) -> list[str]:
    """Flags win over every configuration file, so nothing that matters is left to one."""
    settings = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": upload_mib,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "server.enableStaticServing": False,
        "server.enableAgentApi": False,
        "browser.gatherUsageStats": False,
        "client.showErrorDetails": "none",
        "client.showErrorLinks": "false",
        "client.toolbarMode": "viewer",
        "runner.magicEnabled": False,
        "logger.hideWelcomeMessage": True,
        "theme.light.primaryColor": "#0072B2",
        "theme.dark.primaryColor": "#56B4E9",
    }
    flags = [f"--{key}={value}" for key, value in settings.items()]
    # Without a list of names, a page on another site could reach a loopback server by DNS.
    allowed = [*_LOOPBACK, host, *names] if host in _LOOPBACK or names else []
    return flags + [f"--server.allowedHosts={name}" for name in dict.fromkeys(allowed)]


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--public-name", multiple=True, metavar="NAME", help="Its host name behind a proxy.")
@click.option("--allow-save", is_flag=True, help="Let visitors save results and start downloads.")
@click.option("--task", type=click.Path(path_type=Path), help="Host this shared task instead.")
def leaderboard(
    port: int, host: str, public_name: Sequence[str], allow_save: bool, task: Path | None
) -> None:
    """Serve the leaderboard of the stored and shipped results."""
    with needing("dashboard", "The leaderboard"):
        from streamlit import net_util
        from streamlit.web import cli as streamlit

    upload_mib = 200
    if task:
        from mwebench.hosting.competition import Competition
        from mwebench.hosting.scoring import require_current

        if allow_save:
            raise refusal("a server that hosts a task cannot --allow-save", "Leave it out.")
        competition = Competition(task)
        require_current(competition)
        upload_mib = competition.rules.max_upload_mib
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        cause = f"cannot listen on {host}, port {port} ({error.strerror})"
        raise refusal(cause, "Choose another --port or --host.") from error
    os.environ.update({ALLOW_SAVE: "1" * allow_save, TASK: str(task.absolute()) if task else ""})
    # Streamlit would ask an outside service for this machine's address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    click.echo(f"The leaderboard is at http://{f'[{host}]' if ':' in host else host}:{port}")
    flags = streamlit_flags(host, port, public_name, upload_mib)
    streamlit.main(["run", str(Path(__file__).with_name("app.py")), *flags])
