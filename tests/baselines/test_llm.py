"""The llm system, against a stand-in for its server."""

import base64
import csv
import json
import logging
import random
import socket
import threading
from pathlib import Path

import pytest

import mwebench
from mwebench.tasks.identification.answers import Quoted
from mwebench.tasks.identification.strings import ALIGNER
from mwebench_baselines.llm import client
from mwebench_baselines.llm.retrieval import Clues, nearest
from mwebench_baselines.llm.server import KEY, URL, find_server
from tests.helpers import cupt, random_corpus, read_corpus, read_sentences, toy_benchmark, write
from tests.stand_in import HANG_UP, STALL, Raw, completion, serving

SECRET = "made-up-secret-for-this-test"
TRAIN = [
    ("They gave the plan up .".split(), [([2, 5], "VPC")]),
    ("We took a nap .".split(), [([2, 4], "LVC")]),
    ("The sun shines .".split(), []),
]
TEST = [
    ("She gave it up .".split(), [([2, 4], "VPC")]),
    ("He took a walk .".split(), [([2, 4], "LVC")]),
    ("Ann made a choice .".split(), [([2, 4], "LVC")]),
    ("It rains .".split(), []),
]
RUN = ["run", "llm", "--train", "train.cupt", "--test", "test.cupt", "--set", "model=m"]


@pytest.fixture
def server(monkeypatch):
    write("train.cupt", cupt(TRAIN))
    write("test.cupt", cupt(TEST))
    with serving() as stand_in:
        monkeypatch.setenv(URL, stand_in.url)
        monkeypatch.setenv("MWEBENCH_LLM_CONCURRENCY", "1")
        monkeypatch.setenv("MWEBENCH_LLM_RETRIES", "1")
        for name in (KEY, "MWEBENCH_LLM_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
        yield stand_in


def exported(cli):
    """The one entry in the store, as it would be published."""
    from mwebench.results.folders import export_entry
    from mwebench.results.store import Store

    entry = Store().entry(*Store().names()[0])
    return json.loads((export_entry(entry, Path("exported")) / "entry.json").read_text())


def test_strings_are_scored_as_they_are(cli, server):
    server.script = [
        '<think>{"mwes": []}</think>\n```json\n{"mwes": [{"text": "Gave ... up", "category": "vpc"}]}```',
        '{"mwes": [{"text": "took ... walk", "category": "no such; one"}, "take a stroll"]}',
        completion('{"mwes": [{"text": "made ... choice"}, {"te', "length"),
        "I see no MWE.",
    ]
    result = cli(*RUN, "--format", "json")
    (report,) = json.loads(result.stdout)["results"]
    assert f"aligner:{ALIGNER}" in report["signature"]
    assert [report["scores"]["mwe"][key] for key in ("precision", "recall")] == [2 / 3, 2 / 3]
    assert report["scores"]["categories"]["VPC"]["mwe"]["f1"] == 1
    assert "1 unmatched (counted as wrong)" in result.stderr
    caveat = "Of 4 answers, 2 unusable (scored as no MWE). max_tokens cut off 1 of those."
    assert caveat in result.stderr
    assert caveat in cli(*RUN).stderr
    (model,) = Path("home/models").iterdir()
    assert "lacks 1 unmatched string" in cli("predict", model, "test.cupt").stderr
    entry = exported(cli)
    assert entry["system"]["track"] == "open"
    assert f"aligner:{ALIGNER}" in entry["signature"]
    assert entry["runs"][0]["details"]["unusable"] == 2


@pytest.mark.parametrize("seed", range(5))
def test_a_systems_strings_count_as_those_of_a_file(seed):
    rng, corpus = random.Random(seed), random_corpus(seed)
    strings = [
        [" ".join(rng.choices([*forms, "absent"], k=2)) for _ in range(rng.randint(0, 3))]
        for forms, _ in corpus
    ]
    dataset = read_corpus(write("gold.cupt", cupt(corpus)))
    rows = dataset.standoff([list(map(Quoted, own)) for own in strings])
    file = write("p.jsonl", "".join(json.dumps({"mwes": own}) + "\n" for own in strings))
    expected = mwebench.score(file, gold="gold.cupt").scores
    totals = dataset.gold().align_standoff(rows).counts.totals
    assert "?" in rows
    assert all((totals[name],) == expected[name].counts for name in ("mwe", "token"))


def test_a_request_has_the_prompt_the_schema_and_the_nearest_examples(cli, server):
    cli(*RUN, "--set", "examples=1", "--set", 'body={"top_p": 0.5, "seed": null}')
    first = server.bodies[0]
    system, *turns = (message["content"] for message in first["messages"])
    assert "categories: LVC, VPC." in system
    assert turns == [
        "Sentence: They gave the plan up .",
        '{"mwes": [{"text": "gave ... up", "category": "VPC"}]}',
        "Sentence: She gave it up .",
    ]
    mwe = first["response_format"]["json_schema"]["schema"]["properties"]["mwes"]["items"]
    assert mwe["properties"]["category"]["enum"] == ["LVC", "VPC"]
    assert (first["model"], first["top_p"], "seed" in first) == ("m", 0.5, False)


def test_examples_are_in_the_language_and_by_expression_and_sentence_in_turn():
    pool = [
        Clues("PT", "a big fish swam", "big fish"),
        Clues("EN", "nothing alike", ""),
        Clues("EN", "a trout swam", ""),
        Clues("EN", "he is one", "big fish"),
    ]
    queries = [Clues(code, "a big fish swam", "big fish") for code in ("EN", "GL")]
    assert nearest(pool, queries, 2) == [[2, 3], [3, 0]]
    assert sorted(nearest(pool, queries, 9)[0]) == [1, 2, 3]
    assert nearest(pool[1:2], queries, 2) == [[0], [0]]


def test_idiomaticity(cli, server):
    header = "ID,Language,MWE,Previous,Target,Label\n"
    write(
        "train.csv", header + "1,EN,big fish,,A big fish swam.,1\n2,EN,old hat,,It is old hat.,0\n"
    )
    rows = "".join(f"{at},EN,old hat,Look.,The old hat no. {at}.,{at % 2}\n" for at in range(3, 7))
    write("test.csv", header + rows)
    server.script = ['{"label": "literal"}', "Idiomatic.", "It is not literal", '{"label": 1}']
    files = ["--train", "train.csv", "--test", "test.csv", "--out", "out"]
    result = cli("run", "llm", *files, "--set", "model=m", "--set", "examples=1")
    assert "Of 4 answers, 2 unusable (scored as idiomatic)." in result.stderr
    assert "aligner" not in result.stdout
    *_, shown, label, asked = (message["content"] for message in server.bodies[0]["messages"])
    assert ("It is old hat." in shown, label) == (True, '{"label": "idiomatic"}')
    assert asked == "Language: EN\nExpression: old hat\nBefore: Look.\nSentence: The old hat no. 3."
    predicted = csv.DictReader(cli("predict", "out", "test.csv").stdout.splitlines())
    assert [row["Label"] for row in predicted] == ["1", "0", "0", "0"]
    assert len(server.bodies) == 4


def test_failures_stalls_and_rate_limits_are_retried(cli, server, monkeypatch):
    monkeypatch.setenv("MWEBENCH_LLM_TIMEOUT", "1")
    monkeypatch.setenv("MWEBENCH_LLM_RETRIES", "4")
    server.script = [Raw(429), Raw(503), '{"mwes": ["gave up"]}', STALL, '{"mwes": []}', HANG_UP]
    (report,) = cli.json(*RUN)["results"]
    assert report["scores"]["mwe"]["f1"] == 0.5
    assert server.questions.count("Sentence: She gave it up .") >= 3
    assert exported(cli)["runs"][0]["details"]["unusable"] == 0


def test_requests_are_concurrent_and_answers_keep_their_places(cli, server, monkeypatch):
    monkeypatch.setenv("MWEBENCH_LLM_CONCURRENCY", "4")
    all_here = threading.Barrier(4, timeout=20)

    def answer(question):
        all_here.wait()
        words = question.split()[1:]
        return json.dumps({"mwes": [f"{words[1]} {words[3]}"] if words[3:] else []})

    server.answer = answer
    assert cli.json(*RUN)["results"][0]["scores"]["mwe"]["f1"] == 1


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (Raw(500), "answered 500"),
        (Raw(429), "MWEBENCH_LLM_CONCURRENCY"),
        (Raw(400, '{"error": {"message": "no response_format"}}'), "no response_format"),
        (Raw(200, "<html>Sign in</html>"), "no chat completion"),
        (Raw(200, '{"choices": []}'), "no chat completion"),
        (STALL, "MWEBENCH_LLM_TIMEOUT"),
    ],
)
def test_a_run_that_fails_scores_nothing_and_resumes(cli, server, monkeypatch, failure, said):
    monkeypatch.setenv("MWEBENCH_LLM_RETRIES", "0")
    monkeypatch.setenv("MWEBENCH_LLM_TIMEOUT", "1" if failure is STALL else "30")
    server.script = ['{"mwes": ["gave up"]}', '{"mwes": []}', failure]
    message = cli.refused(*RUN)
    assert said in message
    assert "Kept 2 new answers" in message
    assert len(server.bodies) == 3
    monkeypatch.delenv("MWEBENCH_LLM_TIMEOUT")
    assert cli.json(*RUN)["results"][0]["scores"]["mwe"]["f1"] == 0.5
    assert len(server.bodies) == 5


def test_a_filtered_or_empty_answer_is_unusable(cli, server):
    server.script = [Raw(400, '{"error": {"code": "content_filter"}}'), completion(None)]
    assert "Of 4 answers, 2 unusable" in cli(*RUN).stderr


def test_a_server_that_is_not_running_is_named(cli, server, monkeypatch):
    monkeypatch.setenv("MWEBENCH_LLM_RETRIES", "0")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(URL, f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert "cannot be reached" in cli.refused(*RUN)


def test_an_edited_prompt_gets_new_answers(cli, server):
    run = [*RUN, "--set", f"prompt={write('mine.txt', 'Find {categories}.')}"]
    for _ in range(2):
        cli(*run, "--out", "out")
        cli(*run)
    assert len(server.bodies) == 4
    write("mine.txt", "Look harder.")
    server.answer = lambda question: '{"mwes": ["gave up"]}'
    assert "another run" in cli.refused(*run, "--out", "out")
    assert "before an edit" in cli("predict", "out", "test.cupt").stderr
    assert len(server.bodies) == 4
    for place in ([], ["--out", "out"]):
        assert cli.json(*run, *place, "--replace")["results"][0]["scores"]["mwe"]["recall"] == 1 / 3
    prompts = [body["messages"][0]["content"] for body in server.bodies]
    assert prompts == ["Find LVC, VPC."] * 4 + ["Look harder."] * 4
    assert exported(cli)["system"]["prompt"] == "Look harder."


def test_languages_asked_with_different_prompts_are_not_one_entry(cli, server):
    toy = toy_benchmark("toy", lambda code, split: cupt(TRAIN if split == "train" else TEST))
    run = ["run", "llm", "--benchmark", toy, "--set", "model=m", "--set", "prompt=mine.txt"]
    write("mine.txt", "Find them.")
    cli(*run, "--lang", "AA")
    write("mine.txt", "Look harder.")
    assert "prompt" in cli.refused(*run, "--lang", "BB").partition("Error")[2]


def test_whatever_shapes_an_answer_asks_again(cli, server, monkeypatch):
    changes = [[], ["--seed", 1]] + [
        ["--set", one]
        for one in ("model=n", "examples=1", "output=text", "temperature=1", "max_tokens=9")
    ]
    for number, change in enumerate(changes, 1):
        cli(*RUN, *change)
        assert len(server.bodies) == 4 * number
    with serving() as other:
        monkeypatch.setenv(URL, other.url)
        cli(*RUN, "--replace")
        monkeypatch.setenv(KEY, SECRET)
        monkeypatch.setenv("MWEBENCH_LLM_CONCURRENCY", "3")
        cli(*RUN, "--out", "elsewhere", "--replace")
        assert len(other.bodies) == 4


def test_a_model_folder_annotates_a_file_or_a_text(cli, server):
    cli(*RUN, "--out", "out")
    server.answer = lambda question: '{"mwes": [{"text": "gave in", "category": "VPC"}, "absent"]}'
    write("new.cupt", cupt([("Bo gave in".split(), [])]))
    cli("predict", "out", "new.cupt", "-o", "done.cupt")
    assert read_sentences("done.cupt")[0].mwes == (mwebench.MWE((2, 3), "VPC"),)
    tagged = cli("tag", write("new.txt", "Al gave in."), "--model", "out", "--format", "jsonl")
    (found,) = cli.json("concordance", write("new.jsonl", tagged.stdout))["expressions"]
    assert [use["context"] for use in found["uses"]] == ["Al [gave in] ."]


@pytest.mark.parametrize("in_address", [False, True])
def test_a_secret_reaches_only_the_server(cli, server, monkeypatch, caplog, tmp_path, in_address):
    caplog.set_level(logging.DEBUG)
    token = base64.b64encode(f"ann:{SECRET}".encode()).decode()
    if in_address:
        monkeypatch.setenv(URL, server.url.replace("//", f"//ann:{SECRET}@"))
    else:
        monkeypatch.setenv(KEY, SECRET + "\n")
    header = f"Basic {token}" if in_address else f"Bearer {SECRET}"
    server.script = [Raw(401, json.dumps({"error": {"message": f"Wrong: {header}, {SECRET}"}}))]
    server.answer = lambda question: json.dumps({"mwes": [], "echo": header})
    texts = [cli.refused(*RUN), cli(*RUN, "--dry-run").output, cli(*RUN, "--out", "out").output]
    assert "Wrong" in texts[0]
    assert {one["authorization"] for one in server.headers} == {header}
    exported(cli)
    texts += [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(secret in text for text in [*texts, caplog.text] for secret in (SECRET, token))
    assert not any(f":{server.server_port}" in text for text in texts[3:])


def test_nothing_is_taken_from_the_openai_variables(cli, server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {SECRET}")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    cli(*RUN)
    assert SECRET not in str(server.headers)
    assert "authorization" not in server.headers[0]
    monkeypatch.delenv(URL)
    assert f"Set {URL}" in cli.refused(*RUN)
    assert len(server.bodies) == 4


def test_text_follows_no_redirect_and_no_proxy(cli, server, monkeypatch):
    with serving() as other:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        server.script = [Raw(307, headers=[("location", f"{other.url}/chat/completions")])]
        assert "answered 307" in cli.refused(*RUN)
        assert not other.bodies


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("localhost", True),
        ("127.0.0.1", True),
        ("[::1]", True),
        ("llm.invalid", False),
        ("localhost.invalid", False),
        ("127.0.0.1@llm.invalid", False),
    ],
)
def test_offline_allows_only_loopback(cli, server, monkeypatch, host, allowed):
    def no_client(server):
        raise mwebench.InputError("a client was about to be made")

    monkeypatch.setattr(client, "_client", no_client)
    monkeypatch.setenv(URL, f"http://{host}:{server.server_port}/v1")
    assert ("about to be made" if allowed else "MWEBENCH_OFFLINE") in cli.refused(*RUN)


@pytest.mark.parametrize(
    "address",
    [
        f"ann:{SECRET}@llm.invalid",
        f"http://ann:1/{SECRET}@llm.invalid",
        f"http://llm.invalid?key={SECRET}",
    ],
)
def test_a_malformed_address_is_not_repeated(monkeypatch, address):
    monkeypatch.setenv(URL, address)
    with pytest.raises(mwebench.InputError, match="not the address") as refused:
        find_server()
    assert SECRET not in str(refused.value)


def test_bad_settings_are_refused_before_anything_is_sent(cli, server, monkeypatch):
    assert "model=NAME" in cli.refused(*RUN[:-2])
    assert "cannot be read" in cli.refused(*RUN, "--set", "prompt=absent.txt")
    assert "is empty" in cli.refused(*RUN, "--set", f"prompt={write('empty.txt', ' ')}")
    assert "not a JSON object" in cli.refused(*RUN, "--set", "body=top_p")
    assert "cannot set messages" in cli.refused(*RUN, "--set", 'body={"messages": []}')
    monkeypatch.setenv("MWEBENCH_LLM_TIMEOUT", "soon")
    assert 'MWEBENCH_LLM_TIMEOUT cannot be "soon"' in cli.refused(*RUN)
    assert not server.bodies


def test_dry_run_counts_what_a_run_then_sends(cli, server, home, monkeypatch):
    def counts():
        (row,) = cli.json(*RUN, "--dry-run")["tables"][0]["rows"]
        return row

    write("test.cupt", cupt([*TEST, TEST[0]]))
    before = counts()
    assert (before["Examples"], before["Requests"], before["Output tokens, at most"]) == (
        5,
        4,
        4096,
    )
    assert not server.bodies
    assert not home.exists()
    cli(*RUN)
    words = sum(len(turn["content"].split()) for body in server.bodies for turn in body["messages"])
    assert len(server.bodies) == 4
    assert words < before["Input tokens, about"] < 3 * words
    assert (counts()["Requests"], counts()["Cached"]) == (0, 4)
    monkeypatch.delenv(URL)
    assert counts() == before


def test_dry_run_of_another_system_trains_nothing(cli, server, home):
    (row,) = cli.json("run", "lexicon", *RUN[2:6], "--dry-run")["tables"][0]["rows"]
    assert row == {"Predicts": "test.cupt", "Examples": 4, "Training examples": 3}
    assert not home.exists()
