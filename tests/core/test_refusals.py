"""Bad input gets a message that names the cause, or `InputError`, and never a traceback."""

import json
import socket
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import mwebench
from mwebench import MWE
from tests.helpers import write
from tests.toy import answers, attempt, declare, entries, export, f1, marked, save, uses


def redeclare(old, new):
    declared = declare()
    assert old in declared.read_text()
    return write(declared, declared.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    "line",
    [
        "name = 3",
        "name = []",
        'name = ""',
        "task = []",
        "languages = 3",
        "languages = [3]",
        "languages = []",
        "folder = 3",
        "title = 3",
        "main_metric = []",
        "licence = 3",
        "citation = []",
        "source = 3",
        "sha256 = 3",
    ],
)
def test_a_wrong_value_in_a_declaration(cli, line):
    key, declared = line.split()[0], declare()
    others = [old for old in declared.read_text().splitlines() if not old.startswith(key)]
    write(declared, "\n".join([line, *others]))
    message = cli.refused("score", "task/AA/test.cupt", "--benchmark", declared, "--save", "x")
    assert "toy.toml" in message
    assert key in message


@pytest.mark.parametrize(
    "line",
    [
        "gold = 3",
        "gold = []",
        "seen = 3",
        'seen = "train"',
        "seen = [[]]",
        "inputs = 3",
        "languages = 3",
        'languages = "AA"',
        "sizes = 3",
        'sizes = { AA = "many" }',
        'published = "no"',
    ],
)
def test_a_wrong_value_in_a_split(cli, line):
    key, declared = line.split()[0], declare()
    head, title, split = declared.read_text().partition("[splits.test]\n")
    others = [old for old in split.splitlines() if not old.startswith(key)]
    write(declared, head + title + "\n".join([line, *others]))
    message = cli.refused("score", "task/AA/test.cupt", "--benchmark", declared, "--save", "x")
    assert "toy.toml" in message
    assert key in message


@pytest.mark.parametrize("split", [[], ["--split", "Test"], ["--split", "test"]], ids=str)
def test_a_split_named_with_a_capital(cli, split):
    declared = redeclare("[splits.test]", "[splits.Test]")
    prediction = write("pred.cupt", marked(3, text="AA"))
    result = attempt("score", prediction, "--benchmark", declared, *split, "--save", "x")
    if result.exit_code:
        assert "toy.toml" in result.stderr
        assert "lower" in result.stderr
    else:
        assert entries(cli)["x"]["f1"] == pytest.approx(f1(3))


def test_a_training_split_of_another_name(cli):
    declared = redeclare("[splits.train]", "[splits.learn]")
    write(declared, declared.read_text().replace('["train"]', '["learn"]'))
    cli("score", write("pred.cupt", marked(6, text="AA")), "--benchmark", declared, "--save", "x")
    assert entries(cli, "--metric", "unseen")["x"]["f1"] == pytest.approx(f1(2, 8))
    assert "learn" in cli("data", "stats", declared).stdout


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("", []),
        ("name", 3),
        ("benchmark", []),
        ("task", []),
        ("format_version", "1"),
        ("system", []),
        ("system.track", 3),
        ("system.track", ["open"]),
        ("signature", []),
        ("notes", "text"),
        ("resampling.seed", "0"),
        ("resampling.resamples", 1.5),
        ("gold", []),
        ("gold.und.annotations", 3),
        ("gold.und.seen", []),
        ("runs", {}),
        ("runs.0.seed", 0.5),
        ("runs.0.details", 3),
        ("runs.0.gold_files", "text"),
    ],
    ids=str,
)
def test_a_wrong_type_in_an_exported_entry(cli, monkeypatch, place, value):
    save(cli, "x", 3)
    path = export(cli, "x") / "entry.json"
    about = holder = json.loads(path.read_text())
    *steps, last = place.split(".")
    for step in steps:
        holder = holder[int(step) if step.isdigit() else step]
    holder[last] = value
    write(path, json.dumps(about if place else value))
    monkeypatch.setenv("MWEBENCH_DB", "another.sqlite")
    assert str(path.parent) in cli.refused("results", "import", "exported")
    assert not entries(cli)


@pytest.mark.parametrize(
    ("table", "column", "command"),
    [
        ("runs", "predictions", "errors x"),
        ("runs", "predictions", "results export x out"),
        ("runs", "predictions", "results verify x"),
        ("runs", "predictions", "results rescore x"),
        ("runs", "counts", "compare x y"),
        ("gold_files", "content", "errors x"),
        ("gold_files", "content", "results verify x"),
        ("entries", "system", "results --mine"),
        ("entries", "hashes", "results --mine"),
        ("scores", "counts", "results --mine"),
    ],
)
def test_a_damaged_store(cli, home, table, column, command):
    save(cli, "x", 3)
    save(cli, "y", 6)
    with closing(sqlite3.connect(home / "results.sqlite")) as database, database:
        database.execute(f"UPDATE {table} SET {column} = substr({column}, 2, 3)")
    said = cli(*command.split(), status=1).output.replace(home.parent.name, "")
    assert "damaged" in said or "results.sqlite" in said


def test_a_damaged_entry_can_be_removed(cli, home):
    save(cli, "x", 3)
    with closing(sqlite3.connect(home / "results.sqlite")) as database, database:
        database.execute("UPDATE runs SET predictions = x'00'")
    cli("results", "remove", "x")
    assert not entries(cli)


@pytest.mark.parametrize("out", [".", "..", "", "folder", "in.cupt/out.tags"])
def test_output_that_cannot_be_a_file(cli, out):
    mine = write("folder/mine.txt", "mine")
    result = attempt("convert", write("in.cupt", marked(3)), "-o", out)
    assert result.exit_code
    assert ".part" not in result.stderr
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("gold", 3),
        ("gold", [3]),
        ("gold", {}),
        ("train", 3),
        ("train", [3]),
        ("benchmark", 3),
        ("lang", 3),
        ("lang", [3]),
        ("split", 3),
        ("resamples", "many"),
        ("resamples", 1.5),
        ("resamples", None),
        ("seed", "0"),
        ("seed", 0.5),
    ],
    ids=str,
)
@pytest.mark.parametrize("function", ["score", "compare"])
def test_a_wrong_type_of_argument(function, argument, value):
    gold = write("gold.cupt", marked(12))
    systems = [gold] if function == "score" else [gold, gold]
    with pytest.raises(mwebench.InputError):
        getattr(mwebench, function)(*systems, **{"gold": gold, argument: value})


@pytest.mark.parametrize(
    "options", [{"metric": 3}, {"metric": [3]}, {"names": 3}, {"names": "ab"}], ids=str
)
def test_a_wrong_type_of_argument_to_compare(options):
    gold = write("gold.cupt", marked(12))
    with pytest.raises(mwebench.InputError):
        mwebench.compare(gold, gold, gold=gold, **options)


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: None, id="None"),
        pytest.param(lambda: [3] * 12, id="numbers"),
        pytest.param(lambda: [None] * 12, id="None for a sentence"),
        pytest.param(lambda: [[3]] * 12, id="a number for an MWE"),
        pytest.param(lambda: [[MWE(3, "VID")]] * 12, id="a number for its words"),
        pytest.param(lambda: [[MWE((1.5, 2), "VID")]] * 12, id="a fraction for a word"),
        pytest.param(lambda: [[MWE((1, None), "VID")]] * 12, id="None for a word"),
        pytest.param(lambda: [[MWE((1, 2), 3)]] * 12, id="a number for its category"),
        pytest.param(lambda: [[MWE((1, 2), ["VID"])]] * 12, id="a list for its category"),
    ],
)
def test_a_wrong_type_of_prediction(make):
    with pytest.raises(mwebench.InputError):
        mwebench.score(make(), write("gold.cupt", marked(12)))


@pytest.mark.parametrize("label", [None, [0], 0.5, "literal?"], ids=str)
def test_a_wrong_type_of_label(label):
    with pytest.raises(mwebench.InputError):
        mwebench.score(dict.fromkeys(range(1, 13), label), write("gold.csv", uses([0, 1] * 6)))


def test_a_wrong_type_to_validate():
    scorer = mwebench.Scorer(write("gold.csv", uses([0, 1] * 6)))
    assert scorer.validate(write("pred.csv", answers([0] * 12)))
    with pytest.raises(mwebench.InputError):
        scorer.validate(3)


class Busy(BaseHTTPRequestHandler):
    """Answers 429 to as many requests as the server's `refusals`, and then serves a corpus."""

    def do_GET(self):
        self.server.requests += 1
        busy = self.server.requests <= self.server.refusals
        body = b"Too many requests" if busy else marked(12).encode()
        self.send_response(429 if busy else 200)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


FETCH = ["data", "fetch", "parseme-2.0", "--lang", "FR", "--split", "train"]
FETCHED = Path("home/data/parseme/2.0/FR/train.cupt")


@pytest.fixture
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Busy) as http:
        http.requests = http.refusals = 0
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("MWEBENCH_MIRROR", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.delenv("MWEBENCH_OFFLINE")
        yield http
        http.shutdown()


def test_a_busy_server_is_asked_again(cli, mirror):
    mirror.refusals = 2
    cli(*FETCH)
    assert FETCHED.read_text() == marked(12)


def test_a_server_that_stays_busy_is_given_up(cli, mirror):
    mirror.refusals = 1000
    assert "429" in cli.refused(*FETCH)
    assert 1 < mirror.requests <= 20
    assert not FETCHED.exists()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks", "socks4"])
def test_a_socks_proxy_that_cannot_be_used(cli, mirror, monkeypatch, scheme):
    # The port is ours, and nothing listens on it.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        assert "download" in cli.refused(*FETCH)
    assert not mirror.requests
    assert not FETCHED.exists()
