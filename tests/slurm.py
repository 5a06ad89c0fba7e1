"""A one-node Slurm on loopback, configured wholly in a scratch folder."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

SETTINGS = """ClusterName=scratch
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def one_node_slurm(folder):
    for name in ("state", "spool"):
        (folder / name).mkdir(parents=True)
    settings, key = folder / "slurm.conf", folder / "munge.key"
    host = socket.gethostname().split(".")[0]
    settings.write_text(SETTINGS.format(host=host, folder=folder, ports=[free_port(), free_port()]))
    key.write_bytes(os.urandom(128))
    key.chmod(0o600)
    environment = os.environ | {"SLURM_CONF": str(settings)}
    files = [f"--{name}={folder}/munge.{name}" for name in ("socket", "pid-file", "seed-file")]
    with ExitStack() as daemons:
        for command in (
            ["munged", "-F", "-f", f"--key-file={key}", *files],
            ["slurmctld", "-D"],
            ["slurmd", "-D"],
        ):
            daemon = daemons.enter_context(subprocess.Popen(command, env=environment))
            daemons.callback(daemon.terminate)
            time.sleep(1)
        for _ in range(60):
            if (
                b"idle"
                in subprocess.run(
                    ["sinfo"], env=environment, capture_output=True, check=False
                ).stdout
            ):
                break
            time.sleep(0.5)
        else:
            raise RuntimeError(f"Slurm did not start; see the logs in {folder}")
        yield settings
