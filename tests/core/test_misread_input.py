"""Input is read as its writer meant it, or refused. It is never taken for something else."""

import io
import json
import subprocess
from pathlib import Path

import pytest

import mwebench
from tests.helpers import CASES, HEADER, MWEBENCH, cupt, write
from tests.toy import (
    answers,
    attempt,
    declare,
    f1,
    install,
    marked,
    rankings,
    uses,
    with_column,
)

LEMMA, MWE_CELL = 2, 10
LABELS = [0, 1] * 6


def scores(cli, *arguments):
    (result,) = cli.json("score", *arguments)["results"]
    return result["scores"]


@pytest.mark.parametrize("kind", ["text", "bytes", "StringIO", "BytesIO"])
@pytest.mark.parametrize("suffix", ["cupt", "csv"])
def test_open_files_in_python(suffix, kind):
    if suffix == "cupt":
        texts, expected = (marked(3), marked(12)), f1(3)
    else:
        # Always 0: that class has P = 1/2 and R = 1, and the other has no correct row.
        texts, expected = (answers([0] * 12), uses(LABELS)), (2 / 3 + 0) / 2
    opener = {
        "text": Path.open,
        "bytes": lambda path: path.open("rb"),
        "StringIO": lambda path: io.StringIO(path.read_text()),
        "BytesIO": lambda path: io.BytesIO(path.read_bytes()),
    }[kind]
    paths = write(f"pred.{suffix}", texts[0]), write(f"gold.{suffix}", texts[1])
    with opener(paths[0]) as prediction:
        assert mwebench.score(prediction, paths[1]).f1 == pytest.approx(expected)
    with opener(paths[1]) as gold:
        assert mwebench.score(paths[0], gold).f1 == pytest.approx(expected)


def test_open_seen_data_in_python():
    gold = write("gold.cupt", marked(12))
    with write("train.cupt", marked(4, 4)).open() as train:
        report = mwebench.score(write("pred.cupt", marked(6)), gold, train=train)
    assert report.scores["unseen"].f1 == pytest.approx(f1(2, 8))


def test_standard_input_is_read_as_a_stream():
    """The runner's input is no file, as on a system without /dev/stdin."""
    gold = write("gold.cupt", marked(12))
    result = attempt("score", "-", "--gold", gold, "--format", "official", stdin=marked(3))
    assert "MWE-based: P=3/3=1.0000 R=3/12=0.2500 F=0.4000" in result.stdout


def test_standard_input_from_a_pipe():
    gold = write("gold.cupt", marked(12))
    command = [*MWEBENCH, "score", "-", "--gold", gold, "--format", "official"]
    done = subprocess.run(command, input=marked(3), capture_output=True, text=True, check=True)
    assert "F=0.4000" in done.stdout


@pytest.mark.parametrize("option", ["--combinatorial", "--debug"])
def test_options_of_the_official_script(cli, option):
    folder = CASES / "cupt"
    files = ["--gold", folder / "gold.cupt", "--pred", folder / "pred.cupt"]
    result = cli("score", option, *files, "--train", folder / "seen.cupt", "--format", "official")
    assert result.stdout == (folder / "expected.txt").read_text()


def test_lower_cased_words_are_scored_on_the_golds_forms(cli):
    gold, train = write("gold.cupt", marked(12, text="W")), marked(4, 4, text="W")
    files = [write("pred.cupt", marked(6)), "--gold", gold, "--train", write("train.cupt", train)]
    found = scores(cli, *files)
    assert (found["mwe"]["f1"], found["identical"]["f1"]) == pytest.approx((f1(6), 1))


def test_other_words_in_sentences_of_the_same_length_are_refused(cli):
    gold = write("gold.cupt", marked(12))
    cli.refused("score", write("pred.cupt", marked(12, text="other")), "--gold", gold)


def test_two_sentences_of_one_length_swapped_are_refused(cli):
    sentences = [([f"w{at}{letter}" for letter in "abcd"], [([1, 2], "VID")]) for at in range(300)]
    gold = write("gold.cupt", cupt(sentences))
    sentences[100], sentences[101] = sentences[101], sentences[100]
    assert "w101a" in cli.refused("score", write("pred.cupt", cupt(sentences)), "--gold", gold)


@pytest.mark.parametrize(
    "columns", ["Label,Prediction", "prediction,label", "label,pred", "label,predicted"]
)
def test_two_columns_that_could_be_the_answer_are_refused(cli, columns):
    rows = "".join(f"{at},{label},{1 - label}\n" for at, label in enumerate(LABELS, 1))
    prediction = write("pred.csv", f"ID,{columns}\n{rows}")
    message = cli.refused("score", prediction, "--gold", write("gold.csv", uses(LABELS))).lower()
    assert all(column in message for column in columns.lower().split(","))


def test_a_quote_that_swallows_rows_of_the_gold_is_refused(cli):
    """Otherwise a prediction for the first three rows alone is whole."""
    rows = [f"{at},{label},EN,cold feet,Cold feet.\n" for at, label in enumerate(LABELS, 1)]
    rows[2] = rows[2].replace("Cold", '"Cold')
    gold = write("gold.csv", "ID,Label,Language,MWE,Target\n" + "".join(rows))
    message = cli.refused("score", write("pred.csv", answers(LABELS[:3])), "--gold", gold)
    assert "line 4" in message
    assert "quot" in message.replace(str(Path.cwd()), "")


@pytest.mark.parametrize("width", [10, 11])
@pytest.mark.parametrize("wide", ["gold", "pred"])
def test_a_wide_tsv_is_a_table(cli, wide, width):
    files = {"gold": write("gold.csv", uses(LABELS)), "pred": write("pred.csv", answers([0] * 12))}
    rows = [line.split(",") for line in files[wide].read_text().splitlines()]
    padded = ("\t".join([*row, *(f"x{at}" for at in range(len(row), width))]) for row in rows)
    files[wide] = write("wide.tsv", "\n".join(padded) + "\n")
    found = scores(cli, files["pred"], "--gold", files["gold"])
    assert found["macro"]["f1"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("word", ["# 1", "# of", "#", "#tag", "10 000", "O", "B-VID"])
@pytest.mark.parametrize("onto", [[], ["--onto", "in.cupt"]], ids=["alone", "onto"])
def test_convert_reads_its_own_tags(cli, word, onto):
    text = cupt([([word, "hang", word, "up"], [([2, 4], "VID")])])
    cli("convert", write("in.cupt", text), "-o", "out.tags")
    back = cli("convert", "out.tags", *onto).stdout
    rows = [line.split("\t") for line in back.splitlines() if "\t" in line]
    assert [row[1] for row in rows] == [word, "hang", word, "up"]
    assert [row[-1] for row in rows] == ["*", "1:VID", "*", "1"]


@pytest.mark.parametrize(
    "text",
    [
        "hang VERB B-VID\n# SYM O\nup ADP I-VID\n",
        "1 hang B-VID\n2 # O\n3 up I-VID\n",
        "hang O B-VID\n# O O\nup O I-VID\n",
    ],
    ids=["part of speech", "numbered", "gold tag"],
)
def test_tag_files_with_a_third_column_and_spaces(cli, text):
    back = cli("convert", write("in.tags", text)).stdout
    rows = [line.split("\t") for line in back.splitlines() if "\t" in line]
    assert [(row[1], row[-1]) for row in rows] == [("hang", "1:VID"), ("#", "*"), ("up", "1")]


@pytest.fixture
def bilingual():
    """A declared benchmark, with outputs for both its languages in `a` and in `b`."""
    for language in ("AA", "BB"):
        write(f"a/{language}/test.system.cupt", marked(6, text=language))
        write(f"b/{language}/test.system.cupt", marked(3, text=language))
    return ["--benchmark", declare(["AA", "BB"])]


@pytest.mark.parametrize("command", ["score a", "errors a", "compare a b"])
def test_one_seen_file_for_several_languages_is_refused(cli, bilingual, command):
    message = cli.refused(*command.split(), *bilingual, "--train", "task/AA/train.cupt")
    assert "--train" in message


def test_one_seen_file_for_several_languages_is_refused_in_python(bilingual):
    with pytest.raises(mwebench.InputError, match="train"):
        mwebench.score("a", benchmark="task/toy.toml", train="task/AA/train.cupt")


def test_a_seen_file_for_one_language_is_used(cli, bilingual):
    train = write("train.cupt", marked(2, 2, text="AA"))
    found = scores(cli, "a/AA/test.system.cupt", *bilingual, "--train", train)
    assert found["unseen"]["f1"] == pytest.approx(f1(4, 10))


def test_each_metric_asked_for_gives_a_ranking(cli, bilingual):
    cli("score", "a", *bilingual, "--save", "x")
    found = rankings(cli, "--metric", "unseen", "--metric", "mwe")
    assert [one["metric"] for one in found] == ["unseen", "mwe"]
    assert [one["entries"][0]["f1"] for one in found] == pytest.approx([f1(2, 8), f1(6)])


@pytest.mark.parametrize("named", ["task/toy.toml", "toy", None])
def test_rankings_use_the_declared_main_metric(cli, named):
    declared = declare(more='main_metric = "unseen"')
    cli("score", write("pred.cupt", marked(6, text="AA")), "--benchmark", declared, "--save", "x")
    (ranking,) = rankings(cli, *(["--benchmark", named] if named else []))
    assert ranking["metric"] == "unseen"
    assert ranking["entries"][0]["f1"] == pytest.approx(f1(2, 8))


@pytest.mark.parametrize("layout", ["blank lemmas", "no lemma column"])
@pytest.mark.parametrize("seen_lemmas", [str.upper, lambda _: "_"], ids=["lemmas", "none"])
def test_a_gold_without_lemmas_is_compared_by_its_forms(cli, layout, seen_lemmas):
    gold = with_column(marked(12), LEMMA, lambda _: "_")
    if layout == "no lemma column":
        gold = gold.replace(HEADER, "# global.columns = ID FORM PARSEME:MWE\n").replace("\t_", "")
    train = write("train.cupt", with_column(marked(4, 4), LEMMA, seen_lemmas))
    files = [write("pred.cupt", marked(6)), "--gold", write("gold.cupt", gold), "--train", train]
    found = scores(cli, *files)
    assert (found["seen"]["f1"], found["unseen"]["f1"]) == pytest.approx((1, f1(2, 8)))


def test_a_gold_without_lemmas_names_its_mwes_by_their_forms(cli):
    gold = write("gold.cupt", with_column(marked(12), LEMMA, lambda _: "_"))
    files = [write("pred.cupt", marked(10)), "--gold", gold]
    frequent = cli.json("errors", *files)["frequent"]
    assert [one["lemmas"] for one in frequent] == ["w10a w10b", "w11a w11b"]
    assert scores(cli, *files)["diversity"]["richness"] == 10


def test_a_few_blank_lemmas_in_the_gold_stay_blank_as_in_the_official_script(cli):
    gold = with_column(marked(12), LEMMA, lambda lemma: "_" if lemma == "w0a" else lemma)
    files = ["--gold", write("gold.cupt", gold), "--train", write("train.cupt", marked(4, 4))]
    assert scores(cli, write("pred.cupt", marked(12)), *files)["unseen"]["f1"] == 1
    assert "gold=3/12" in cli("score", "pred.cupt", *files, "--format", "official").stdout


@pytest.mark.parametrize("command", ["score", "validate"])
def test_lemmas_unlike_the_golds_are_pointed_out(cli, command):
    """The official script would take them from the prediction, and give other seen figures."""
    files = ["--gold", write("gold.cupt", marked(12)), "--train", write("train.cupt", marked(4, 4))]
    assert "lemma" not in cli(command, write("same.cupt", marked(6)), *files).stderr
    changed = write("changed.cupt", with_column(marked(6), LEMMA, str.upper))
    assert "lemma" in cli(command, changed, *files).output


# What edition 2.0's validator rejects, and a word that the message needs.
REJECTED = {
    "no header": (marked(6).removeprefix(HEADER), "global.columns"),
    "underscore": (marked(6).replace("\t*\n", "\t_\n"), "_"),
    "no category": (marked(6).replace(":VID", ""), "category"),
    "unknown category": (marked(6, category="IDIOM"), "IDIOM"),
    "category of an older edition": (marked(6, category="VPC.full"), "VPC.full"),
    "category in lower case": (marked(6, category="vid"), "vid"),
    "metadata": (marked(6).replace(HEADER, HEADER + "# metadata = {}\n"), "metadata"),
}
OFFICIAL = ["--benchmark", "parseme-2.0", "--lang", "FR", "--split", "test"]


@pytest.mark.parametrize("fault", REJECTED)
@pytest.mark.parametrize("split", ["test", "test.blind"])
def test_validate_fails_what_an_official_upload_would_fail(cli, home, fault, split):
    gold = marked(12) if split == "test" else with_column(marked(12), MWE_CELL, lambda _: "_")
    install(home, "FR", **{split: gold})
    text, word = REJECTED[fault]
    assert word in cli("validate", write("pred.cupt", text), *OFFICIAL, status=1).output


@pytest.mark.parametrize("fault", ["no header", "underscore", "no category"])
def test_validate_on_an_own_gold_passes_but_says_it_too(cli, fault):
    text, word = REJECTED[fault]
    gold = write("gold.cupt", marked(12))
    said = cli("validate", write("pred.cupt", text), "--gold", gold).output
    assert word in said
    assert "official" in said


@pytest.mark.parametrize("category", ["VID", "IVPC.full", "NV.LVC.full", "AdpID"])
def test_validate_passes_the_official_categories(cli, home, category):
    install(home, "FR", test=marked(12))
    prediction = write("pred.cupt", marked(6, category=category))
    assert "valid" in cli("validate", prediction, *OFFICIAL).stdout


@pytest.mark.parametrize("fault", REJECTED)
def test_export_writes_no_file_that_an_official_upload_would_fail(cli, home, fault):
    install(home, "FR", test=marked(12))
    cli("score", write("pred.cupt", REJECTED[fault][0]), *OFFICIAL, "--save", "x")
    if attempt("results", "export", "x", "upload.cupt").exit_code:
        assert "category" in fault
        assert not Path("upload.cupt").exists()
    else:
        text = Path("upload.cupt").read_text()
        cells = {line.split("\t")[-1] for line in text.splitlines() if "\t" in line}
        assert text.startswith(HEADER)
        assert cells - {"*", "1"} in ({"1:VID"}, {"1:IVPC.full"})


def test_export_leaves_out_the_golds_metadata_comments(cli, home):
    install(home, "FR", test=marked(12).replace(HEADER, HEADER + "# metadata = {}\n"))
    cli("score", write("pred.cupt", marked(6)), *OFFICIAL, "--save", "x")
    cli("results", "export", "x", "upload.cupt")
    assert "metadata" not in Path("upload.cupt").read_text()


def test_a_copy_of_the_gold_with_answers_beside_it_is_refused():
    gold = write("gold.csv", uses(LABELS))

    def table(labels, bert):
        rows = (f"{at},{a},{b}\n" for at, (a, b) in enumerate(zip(labels, bert, strict=True), 1))
        return write("out.csv", "ID,Label,bert\n" + "".join(rows))

    wrong = [1, *LABELS[1:]]
    for bert in (wrong, [["idiomatic", "literal"][at] for at in wrong], ["", *wrong[1:]]):
        with pytest.raises(mwebench.InputError, match='"bert" looks like the answer'):
            mwebench.score(table(LABELS, bert), gold)
    # One of six idiomatic uses is missed, and there are seven literal ones for six.
    expected = (10 / 11 + 12 / 13) / 2
    assert mwebench.score(table(wrong, LABELS), gold).f1 == pytest.approx(expected)
    assert mwebench.score(table(LABELS, LABELS), gold).f1 == 1
    for doubtful in ([1] * 12, [at / 12 for at in range(12)]):
        assert 'left unread: "bert"' in mwebench.score(table(LABELS, doubtful), gold).notes[0]
    assert mwebench.score(own := table(LABELS, wrong), own).f1 == 1


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize(
    ("read", "other"),
    [({"tags": list("BIOO")}, list("OOBI")), ({"mwes": [{"words": [1, 2]}]}, ["w0c w0d"])],
)
def test_gold_sentences_with_answers_beside_them_are_refused(read, other, in_memory):
    gold = write("gold.cupt", marked(1, 1))

    def score(**more):
        row = {"tokens": ["w0a", "w0b", "w0c", "w0d"], "pos": ["X"] * 4, **read, **more}
        return mwebench.score([row] if in_memory else write("out.jsonl", json.dumps(row)), gold).f1

    assert score() == 1
    with pytest.raises(mwebench.InputError, match='"bert" looks like the answer'):
        score(bert=other)


@pytest.mark.parametrize("scheme", ["full", "gappy"])
def test_gold_tags_that_lose_some_mwes_are_still_known_as_the_gold(scheme):
    crossing = [([1, 3], "VID"), ([2, 4], "VID")]
    sentences = [(list("abcd"), crossing if at == 0 else [([1, 2], "VID")]) for at in range(9)]
    examples = mwebench.dataset(write("gold.cupt", cupt(sentences)), scheme=scheme)
    frame = examples.to_frame()[["words", "tags"]]
    assert 0.8 < mwebench.score(frame, examples).f1 < 1
    with pytest.raises(mwebench.InputError, match='"mine" looks like the answer'):
        mwebench.score(frame.assign(mine=[["O"] * 4] * 9), examples)


def test_seen_data_of_another_language_is_pointed_out():
    gold = write("gold.cupt", marked(60, 60))
    for text, is_foreign in (("w", False), ("x", True)):
        report = mwebench.score(gold, gold, train=write("train.cupt", marked(9, 9, text)))
        assert any("Hardly any MWE" in note for note in report.notes) == is_foreign


def test_a_ranking_says_where_seeds_are_uneven(cli):
    options = ["--benchmark", declare(["AA", "BB"]), "--split", "test", "--save", "mine"]
    for language, seed, is_uneven in (("AA", 0, 0), ("BB", 0, 0), ("AA", 1, 1), ("BB", 1, 0)):
        given = write("out.cupt", marked(6 + seed, text=language))
        cli("score", given, *options, "--lang", language, "--system-seed", seed)
        assert ("± is approximate: mine" in cli("results", "--mine").stdout) == is_uneven
