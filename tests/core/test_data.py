"""Recognition, downloads from a server on loopback, and `data add`."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.helpers import DATA, SAMPLE, cupt, ga_output, random_corpus, write

SIZES = {"train": 257, "dev": 322, "test": 1121}


def irish(split, seed=0):
    """Made-up sentences, as many as the official GA split has."""
    return cupt(random_corpus(seed, SIZES[split], words=split))


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.requests.append(self.path)

    def copyfile(self, source, output):
        output.write(source.read(self.server.cut))


@pytest.fixture
def server(tmp_path, monkeypatch):
    for split in SIZES:
        write(f"mirror/parseme/1.2/GA/{split}.cupt", irish(split))
    write("mirror/parseme/1.2/GA/README.md", "terms")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=tmp_path / "mirror")
    ) as http:
        http.requests, http.cut = [], None
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("MWEBENCH_MIRROR", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("MWEBENCH_OFFLINE")
        monkeypatch.setattr("mwebench.benchmarks.download._announced", set())
        yield http
        http.shutdown()


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_downloads_once(cli, server, home):
    result = cli("score", write("p.cupt", irish("test", 1)))
    assert all(
        words in result.stderr for words in ("parseme-1.2 GA test", "Licence", "another revision")
    )
    assert "Unseen" in result.stdout
    assert files_in(home) == ["README.md", "dev.cupt", "test.cupt", "train.cupt"]
    server.requests.clear()
    assert cli("score", "p.cupt").stdout == result.stdout
    assert not server.requests


def test_interrupted_download_leaves_nothing(cli, server, home):
    server.cut = 5000
    assert "download failed" in cli.refused("score", write("p.cupt", irish("test")))
    assert not files_in(home)


def test_download_of_the_wrong_size_is_not_kept(cli, server, home):
    write("mirror/parseme/1.2/GA/train.cupt", irish("dev"))
    message = cli.refused("data", "fetch", "parseme-1.2", "--lang", "GA", "--split", "dev")
    assert "322 sentences where the official file has 257" in message
    assert "train.cupt" not in files_in(home)


def test_pinned_file_must_match(cli, server, home):
    write("mirror/semeval-2022/SubTaskA/Data/train_zero_shot.csv", "DataID,Label\na.1,0\n")
    assert "SHA-256" in cli.refused("data", "fetch", "semeval-2022-zero-shot", "--split", "train")
    assert not files_in(home)


def test_offline_gives_the_option(cli, server, monkeypatch):
    monkeypatch.setenv("MWEBENCH_OFFLINE", "1")
    assert "mwebench data fetch parseme-1.2 --lang GA" in cli.refused(
        "score", write("p.cupt", irish("test"))
    )
    assert not server.requests


@pytest.mark.parametrize("name", ["pred.cupt", "pred.csv"])
def test_unknown_file_gives_the_option(cli, name):
    assert "--gold" in cli.refused("score", SAMPLE / name)


@pytest.mark.parametrize("place", ["clone/1.2/GA", "copy/GA"])
def test_add_takes_only_benchmark_files(cli, home, place):
    write(f"{place}/test.cupt", irish("test"))
    for litter in (f"{place}/test.system.cupt", "clone/1.2/trial/EN/dev.cupt", "clone/dev.csv"):
        write(litter, "junk")
    assert "1 file added" in cli("data", "add", ".").stdout
    assert files_in(home) == ["test.cupt"]
    assert "left out" in cli("score", write("p.cupt", irish("test", 1))).stderr
    assert "1,121" in cli("data", "stats").stdout
    assert any(row["Languages"] == "GA" for row in cli.json("data", "list")["tables"][0]["rows"])


def test_add_replaces_only_when_told(cli, home):
    cli("data", "add", write("a/1.2/GA/dev.cupt", irish("dev")))
    assert "--replace" in cli.refused("data", "add", write("b/1.2/GA/dev.cupt", irish("dev", 1)))
    cli("data", "add", "b", "--replace")
    assert (home / "data/parseme/1.2/GA/dev.cupt").read_text() == irish("dev", 1)


def test_near_miss_is_recognised_and_refused(cli, real):
    blocks = ga_output("ERMI.closed").read_text().split("\n\n")
    message = cli.refused("score", write("p.cupt", "\n\n".join(blocks[:500] + blocks[501:])))
    assert "parseme-1.2 GA test" in message
    assert "1,120 sentences where the gold has 1,121" in message
    assert "looks like parseme-1.2 GA test" in cli.refused(
        "score", ga_output("ERMI.closed"), "--lang", "DE"
    )


def test_validate_needs_only_the_blind_file(cli, imported_data):
    shutil.copy(
        imported_data / "parseme/1.2/GA/test.blind.cupt", write("x/1.2/GA/test.blind.cupt", "")
    )
    cli("data", "add", "x")
    assert "valid for parseme-1.2 GA test" in cli("validate", ga_output("ERMI.closed")).stdout


def test_semeval_test_split_validates_but_has_no_gold(cli, real):
    template = (DATA / "semeval-2022/SubTaskA/TestData/test_submission_format.csv").read_text()
    write("p.csv", template.replace("zero_shot,", "zero_shot,1"))
    assert "semeval-2022-zero-shot test" in cli("validate", "p.csv").stdout
    assert "not published" in cli.refused("score", "p.csv")
    lines = Path("p.csv").read_text().splitlines(keepends=True)
    assert "has no prediction" in cli.refused(
        "validate", write("q.csv", "".join(lines[:1] + lines[2:]))
    )
