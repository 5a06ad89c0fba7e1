"""The llm system against a real server: `transformers serve` with a very small model."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mwebench_baselines.llm.server import KEY, URL
from tests.helpers import SAMPLE, read_corpus, write

pytestmark = pytest.mark.llm
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, *options]
    log = tmp_path_factory.mktemp("server") / "log"
    with (
        log.open("w") as stream,
        subprocess.Popen(command, stdout=stream, stderr=stream) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _listens(port):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("suffix", ["cupt", "csv"])
def test_a_real_server_answers(cli, address, monkeypatch, suffix):
    monkeypatch.setenv(URL, address)
    monkeypatch.setenv("MWEBENCH_LLM_CONCURRENCY", "2")
    monkeypatch.delenv(KEY, raising=False)
    if suffix == "cupt":
        train = SAMPLE / "train.cupt"
        test = write(
            "test.cupt", read_corpus(SAMPLE / "gold.cupt").subset(range(4)).sources[0].read()
        )
    else:
        header, *rows = (SAMPLE / "gold.csv").read_text().splitlines(keepends=True)
        train = write("train.csv", "".join([header, *rows[4:]]))
        test = write("test.csv", "".join([header, *rows[:4]]))
    run = ["run", "llm", "--train", train, "--test", test, "--set", f"model={MODEL}"]
    run += ["--set", "examples=3", "--set", "max_tokens=48"]
    (estimate,) = cli.json(*run, "--dry-run")["tables"][0]["rows"]
    assert cli.json(*run, "--out", "out")["results"][0]["scores"]
    (output,) = Path("out/outputs").iterdir()
    details = json.loads(output.read_text())["details"]
    assert details["answers"] == estimate["Requests"] == 4
    assert details["unusable"] < 4
    assert estimate["Input tokens, about"] == pytest.approx(details["input_tokens"], rel=0.3)
    assert 0 < details["output_tokens"] <= estimate["Output tokens, at most"]
    assert cli.json(*run, "--dry-run")["tables"][0]["rows"][0]["Cached"] == 4
