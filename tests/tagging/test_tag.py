"""`mwebench tag`."""

import csv
import io
import json
import re
import subprocess
from pathlib import Path

import conllu
import pytest
from click.testing import CliRunner

from mwebench import MWE
from mwebench.cli.main import cli as group
from mwebench_baselines.tagging import cli as command
from mwebench_baselines.tagging import views
from mwebench_baselines.tagging.results import TextSentence
from tests import tiny
from tests.helpers import MWEBENCH, write

pytestmark = pytest.mark.usefixtures("ready")
TEXT = "They take the walk. We don't give up!\n"


def records(result):
    return [json.loads(line) for line in result.stdout.split("\n")[:-1]]


def test_reads_standard_input_with_the_ready_model():
    shown = CliRunner().invoke(group, ["tag"], input=TEXT).stdout
    assert re.sub(r"[01]\.\d\d", "P", shown).splitlines() == [
        "They [take]1 the [walk]1.",
        "  1 take ... walk  LVC.full P",
        "We don't [give up]1!",
        "  1 give up  VPC.full P",
    ]


def test_json_lines(cli):
    first, second = records(cli("tag", write("a.txt", TEXT), "--format", "jsonl"))
    assert 0.5 < second["mwes"][0].pop("confidence") <= 1
    assert first["mwes"][0]["text"] == "take ... walk"
    assert second == {
        "file": "a.txt",
        "start": 20,
        "text": "We don't give up!",
        "tokens": ["We", "do", "n't", "give", "up", "!"],
        "lemmas": ["we", "do", "not", "give", "up", "!"],
        "mwes": [
            {
                "text": "give up",
                "words": [4, 5],
                "spans": [[29, 33], [34, 36]],
                "category": "VPC.full",
            }
        ],
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("We all\ngive\nup now.", "utf-8"),
        ("One.\r\n\r\nTwo.\r\nWe give\r\nup.\r\n", "utf-8-sig"),
        ("“It’s é,” we said. We give up.\r\n", "cp1252"),
        ("😀 One.\r\nWe give up.", "utf-16"),
        ("👨‍👩‍👧 e\u0301 “We give up😀”", "utf-8"),
        ('<p class="a">We <b>give</b> up &amp; go</p>', "utf-8"),
        pytest.param("é" * 32_767 + " é and we give up", "utf-8", id="cut within a character"),
        pytest.param("the old dog " * 20_000 + ". We give up", "utf-8", id="no punctuation"),
    ],
)
def test_offsets_count_the_characters_of_the_file(cli, text, encoding):
    Path("a.txt").write_bytes(text.encode(encoding))
    found = records(cli("tag", "a.txt", "--format", "jsonl"))
    assert all(text[one["start"] :].startswith(one["text"]) for one in found)
    (mwe,) = [mwe for one in found for mwe in one["mwes"]]
    give, up = text.index("give"), text.index("up")
    assert mwe["spans"] == [[give, give + 4], [up, up + 2]]


@pytest.mark.parametrize("text", ["", " \r\n\n", "\ufeff", "<br>"])
def test_empty_input(cli, text):
    write("a.txt", text)
    assert cli("tag", "a.txt").output == cli("tag", "a.txt", "--format", "jsonl").output == ""
    assert cli("tag", "a.txt", "--format", "csv").stdout.count("\n") == 1
    assert cli("tag", "a.txt", "--format", "html").stdout.endswith("</html>\n")


def test_text_stays_text(cli):
    write("=a.txt", '<script>x</script> <img src=x> we give <i>up</i> \x1b[2J\n\n=1+1, "give up"')
    page = cli("tag", "=a.txt", write("<u>.txt", TEXT), "--format", "html").stdout
    assert not re.search("<(script|img|i|u)[ >]", page)
    assert "&lt;script&gt;" in page
    assert "&lt;u&gt;.txt" in page
    _, row = csv.DictReader(io.StringIO(cli("tag", "=a.txt", "--format", "csv").stdout))
    assert (row["file"], row["sentence"]) == ("'=a.txt", '\'=1+1, "give up"')
    assert "\x1b[2J" not in CliRunner().invoke(group, ["tag", "=a.txt"], color=True).stdout


def test_views_show_gaps_and_overlaps():
    mwes = [MWE((1, 5), "LVC", 0.5), MWE((1, 3), "VID", 0.875)]
    sentence = TextSentence.of_words("take a bath and walk".split()).with_mwes(mwes)
    assert re.sub("\x1b.*?m", "", views.terminal([sentence])).splitlines() == [
        "[take]1,2 a [bath]1 and [walk]2",
        "  1 take ... bath  VID 0.88",
        "  2 take ... walk  LVC 0.50",
    ]
    page = views.html([sentence])
    assert (page.count("<mark"), page.count('class="gap"')) == (4, 2)
    assert "<sub>VID 0.88</sub>" in page
    assert tuple(views.VIEWS) == command.FORMATS


def test_a_folder_skips_what_is_not_text(cli):
    Path("texts/more").mkdir(parents=True)
    write("texts/a.txt", TEXT)
    Path("texts/b.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    write("texts/more/c.md", "They kick the bucket")
    result = cli("tag", "texts", "--format", "jsonl")
    assert [one["file"] for one in records(result)] == ["texts/a.txt"] * 2 + ["texts/more/c.md"]
    assert "Skipped texts/b.png: this is not a text file" in result.stderr
    assert "==> texts/more/c.md <==" in cli("tag", "texts").stdout
    assert "not a text file" in cli.refused("tag", "texts/b.png")
    assert "pipe it in" in cli.refused("tag", "She gave up. " * 50)


def test_never_reads_or_loses_what_it_writes(cli, lexicon):
    Path("texts").mkdir()
    write("texts/a.txt", TEXT)
    assert "overwrite the input" in cli.refused("tag", "texts", "-o", "texts/a.txt")
    cli("tag", "texts", "-o", "out.csv")
    written = Path("out.csv").read_text()
    assert written == cli("tag", "texts", "--format", "csv").stdout
    Path("mixed.txt").write_bytes(TEXT.encode() * 2000 + "é".encode("cp1252") + b" x")
    assert "encoding changes" in cli.refused("tag", "mixed.txt", "-o", "out.csv")
    assert Path("out.csv").read_text() == written
    with Path("texts/out.txt").open("w") as out:
        subprocess.run([*MWEBENCH, "tag", "texts", "--model", lexicon], stdout=out, check=True)
    assert "==>" not in Path("texts/out.txt").read_text()


def test_cupt_of_text_is_valid_conllu(cli):
    text = TEXT * 100 + "# _ marks"
    found = conllu.parse(cli("tag", write("a b.txt", text), "--format", "cupt").stdout)
    assert len(found) == 201
    assert found[1].metadata == {"source_sent_id": ". a%20b.txt 20", "text": "We don't give up!"}
    assert [word["parseme:mwe"] for word in found[1]] == ["*", "*", "*", "1:VPC.full", "1", "*"]
    for word in (word for sentence in found for word in sentence):
        assert text[slice(*map(int, word["misc"]["TokenRange"].split(":")))] == word["form"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.cupt"])
def test_a_concordance_of_the_output_joins_inflected_forms(cli, name):
    cli("tag", write("a.txt", "They gave up. We give up. She gives it up."), "-o", name)
    result = cli("concordance", name, "--uses", "0")
    assert result.stdout.startswith("give up: 3 uses")
    assert "no lemmas" not in result.stderr


def test_lemmas_are_guessed_only_where_they_are_missing_and_written(cli, monkeypatch):
    monkeypatch.setattr("mwebench_baselines.tagging.stream.lemmatiser", None)
    write("a.conllu", "1\tleft\tleave" + "\t_" * 7 + "\n\n")
    assert records(cli("tag", "a.conllu", "--format", "jsonl"))[0]["lemmas"] == ["leave"]
    assert "[give up]" in cli("tag", write("a.txt", TEXT)).stdout


def test_lemmas_must_match_the_tokens(cli):
    line = {"tokens": ["gave", "up"], "lemmas": ["give"], "mwes": [{"words": [1, 2]}]}
    assert "1 lemma for 2 tokens" in cli.refused("concordance", write("a.jsonl", json.dumps(line)))


def test_a_corpus_is_tagged_as_predict_tags_it(cli, lexicon):
    write("dev.cupt", tiny.cupt(80, 1))
    predicted = cli("predict", lexicon, "dev.cupt").stdout
    assert cli("tag", "dev.cupt", "--format", "cupt").stdout == predicted
    plain = re.sub(r"\t[^\t\n]*\n", "\n", tiny.cupt(80, 1).partition("\n")[2])
    write("plain", plain.rstrip())
    both = cli("tag", "plain", write("a.txt", TEXT), "--format", "cupt").stdout
    assert both.startswith(predicted)
    assert (both.count("global.columns"), len(conllu.parse(both))) == (1, 82)
    cli("tag", "plain", "-o", "plain.jsonl")
    scores = [
        cli.json("score", name, "--gold", "dev.cupt")["results"][0]["scores"]["mwe"]["f1"]
        for name in ("plain.jsonl", write("predicted.cupt", predicted))
    ]
    assert scores[0] == scores[1] > 0.9


def test_output_is_scored_on_a_gold_that_splits_words_otherwise(cli):
    rows = [("top-notch", "*"), ("dogs", "*"), ("give", "1:VPC.full"), ("it", "*"), ("up", "1")]
    lines = (f"{at}\t{form}" + "\t_" * 8 + f"\t{code}\n" for at, (form, code) in enumerate(rows, 1))
    write("gold.cupt", "".join(lines) + "\n")
    cli("tag", write("a.txt", "top-notch dogs give it up"), "--lines", "-o", "a.jsonl")
    (result,) = cli.json("score", "a.jsonl", "--gold", "gold.cupt")["results"]
    assert result["scores"]["mwe"]["f1"] == 1


def test_another_language_needs_the_users_own_model(cli):
    write("a.txt", TEXT)
    refusal = cli.refused("tag", "a.txt", "--lang", "ga")
    assert re.search(r"`mwebench run linker --benchmark parseme-\S+ --lang GA`", refusal)
    assert "--train FILE --lang CY" in cli.refused("tag", "a.txt", "--lang", "CY")
    write("train.cupt", tiny.cupt(100, 0).replace("VPC.full", "IAV"))
    for system in ("lexicon", "most-frequent"):
        cli("run", system, "--train", "train.cupt", "--lang", "GA")
    result = cli("tag", "a.txt", "--lang", "ga")
    assert "give up  IAV" in result.stdout
    assert "lexicon-" in result.stderr
    assert "trained on EN, not GA" in cli.refused("tag", "a.txt", "--model", "en", "--lang", "GA")
