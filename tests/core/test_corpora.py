"""Concordances, agreement between annotators, and the sizes of a user's own files."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import CASES, HEADER, SAMPLE, cupt, random_corpus, read_sentences, write

GAVE = "She gave it up .".split()
TOOK = "He took a long walk .".split()
RAIN = "It rains .".split()


def annotator(name, *sentences):
    return write(name, cupt(sentences))


def distinct_corpus(seed, size=40):
    """As `random_corpus`, with no sentence repeated and one category for each set of words."""
    return [
        ([*forms, str(at)], [(words, category) for words, category in {tuple(w): c for w, c in mwes}.items()])
        for at, (forms, mwes) in enumerate(random_corpus(seed, size))
    ]  # fmt: skip


def altered(corpus, seed):
    rng = random.Random(seed)
    return [
        (forms, [(w, rng.choice([c, c, "LVC"])) for w, c in mwes if rng.random() < 0.7] or others)
        for (forms, mwes), (_, others) in zip(corpus, distinct_corpus(seed), strict=True)
    ]


def figures(pair):
    return [pair[key]["value"] for key in ("f1", "word_kappa", "category_kappa")]


def expected_figures(pairs):
    from sklearn.metrics import cohen_kappa_score

    words, categories, total = [], [], 0
    for forms, a, b in pairs:
        words += [[any(at + 1 in w for w in side) for side in (a, b)] for at in range(len(forms))]
        categories += [(a[key], b[key]) for key in a.keys() & b.keys()]
        total += len(a) + len(b)
    kappas = [cohen_kappa_score(*zip(*items, strict=True)) for items in (words, categories)]
    return [2 * len(categories) / total, *kappas]


@pytest.mark.parametrize("seed", range(12))
def test_kappa_is_that_of_scikit_learn_on_the_shared_sentences(cli, seed):
    rng, base = random.Random(seed), distinct_corpus(seed)
    corpora = [base, altered(base, seed + 100), altered(base, seed + 200)]
    chosen = [rng.sample(range(40), 32) for _ in corpora]
    files = [annotator(f"{n}.cupt", *(corpora[n][at] for at in chosen[n])) for n in range(3)]
    pairs = cli.json("agree", *files, "--resamples", 100)["pairs"]
    for pair, (a, b) in zip(pairs, [(0, 1), (0, 2), (1, 2)], strict=True):
        shared = set(chosen[a]) & set(chosen[b])
        rows = [(base[at][0], dict(corpora[a][at][1]), dict(corpora[b][at][1])) for at in shared]
        assert pair["examples"] == len(shared)
        assert figures(pair) == pytest.approx(expected_figures(rows))


def test_intervals_are_those_of_a_plain_bootstrap_of_sentences(cli):
    a = distinct_corpus(1)
    b = altered(a, 2)
    (pair,) = cli.json("agree", annotator("a.cupt", *a), annotator("b.cupt", *b))["pairs"]
    rows = [(x[0], dict(x[1]), dict(y[1])) for x, y in zip(a, b, strict=True)]
    rng = random.Random(0)
    samples = [expected_figures(rng.choices(rows, k=len(rows))) for _ in range(200)]
    found = [pair[key]["interval"] for key in ("f1", "word_kappa", "category_kappa")]
    assert np.allclose(found, np.percentile(samples, [2.5, 97.5], axis=0).T, atol=0.06)


@pytest.mark.parametrize(
    ("gold", "other"),
    [
        ("random-1/gold.cupt", "random-1/pred.cupt"),
        ("links/gold.conllulex", "links/pred.autoid.conllulex"),
        ("links/gold.dimsum", "links/pred.dimsum"),
    ],
)
def test_f1_is_the_score_of_either_file_against_the_other(cli, gold, other):
    import mwebench

    expected = mwebench.score(CASES / other, gold=CASES / gold).scores["mwe"].f1
    for files in ([gold, other], [other, gold]):
        (pair,) = cli.json("agree", *(CASES / name for name in files))["pairs"]
        assert pair["f1"]["value"] == pytest.approx(expected)


def test_repeated_sentences_are_paired_by_id(cli):
    def block(key, mwes):
        return f"# sent_id = {key}\n" + cupt([(GAVE, mwes)]).removeprefix(HEADER)

    one, two = block("x", [([2, 4], "VPC")]), block("y", [])
    found = cli.json(
        "agree", write("a.cupt", HEADER + one + two), write("b.cupt", HEADER + two + one)
    )
    assert found["pairs"][0]["examples"] == 2
    assert not found["disagreements"]


def test_what_is_not_compared_is_left_out_and_said(cli):
    a = annotator("a.cupt", (GAVE, [([2, 4], "VPC")]), (TOOK, [([2, 5], "LVC")]), (RAIN, []))
    blank = cupt([(TOOK, [])]).replace("*", "_").removeprefix(HEADER)
    b = write("b.cupt", cupt([(GAVE, [([2, 4], "vpc")]), (["It", "rains."], [])]) + blank)
    found = cli.json("agree", a, b)
    assert figures(found["pairs"][0]) == [1, 1, None]
    assert not found["disagreements"]
    assert found["notes"][1:] == [
        'Left out of the 3 sentences of b.cupt: 1 in no other file and 1 with "_" (not annotated) on some word.',
        "The files split 1 sentence into different words.",
    ]


@pytest.fixture
def three():
    return [
        annotator("a.cupt", (GAVE, [([2, 4], "VPC")]), (TOOK, [([2, 5], "LVC"), ([1], "X")])),
        annotator("b.cupt", (TOOK, [([2, 3, 5], "LVC"), ([1], "X")]), (GAVE, [([2, 4], "VID")])),
        annotator("c.cupt", (RAIN, [([1, 2], "VID")]), (GAVE, [([2, 4], "VPC"), ([1], "X")])),
    ]


def test_disagreements_are_named_neutrally(cli, three):
    found = cli.json("agree", *three)["disagreements"]
    assert [one["kind"] for one in found] == ["presence", "category", "extent"]
    assert found[2]["files"]["b.cupt"] == {
        "unit": 1,
        "id": "",
        "marked": [{"words": [2, 3, 5], "category": "LVC"}],
    }
    text = cli("agree", *three).stdout
    assert "gave up (2,4) VID" in text
    assert not {"gold", "predicted", "missed", "spurious", "mistake"} & set(text.lower().split())


def test_merged_file_keeps_what_is_agreed_and_is_no_gold_until_adjudicated(cli, three):
    cli("agree", *three, "--merge", "merged.cupt")
    text = Path("merged.cupt").read_text()
    cells = [line.split("\t")[-1] for line in text.splitlines() if "\t" in line]
    assert " ".join(cells) == "_ _ * _ * 1:X _ _ * _ * 1:VID 1 *"
    assert "disputed extent | a.cupt: took walk (2,5) LVC | b.cupt: took a walk (2,3,5) LVC" in text
    assert "# adjudication = annotated only in c.cupt\n1\tIt" in text
    assert "not annotated" in cli.refused("score", "merged.cupt", "--gold", "merged.cupt")
    assert cli.json("data", "stats", "merged.cupt")["tables"][0]["rows"][0]["MWEs"] == 2
    write("done.cupt", text.replace("\t_\n", "\t*\n"))
    cli("score", "done.cupt", "--gold", "done.cupt")
    cli(
        "agree", "done.cupt", write("copy.cupt", Path("done.cupt").read_text()), "--merge", "2.cupt"
    )
    assert "adjudication" not in Path("2.cupt").read_text()


@pytest.mark.parametrize("seed", range(8))
def test_merged_file_leaves_open_exactly_the_disputed_sentences(cli, seed):
    from tests.helpers import read_corpus

    a = distinct_corpus(seed)
    b = altered(a, seed + 50)
    cli("agree", annotator("a.cupt", *a), annotator("b.cupt", *b[::-1]), "--merge", "m.cupt")
    for one, x, y in zip(read_corpus("m.cupt").annotations(), a, b, strict=True):
        kept = {(mark.words, mark.category) for mark in one.marks}
        assert one.is_open == (set(x[1]) != set(y[1]))
        assert kept <= set(x[1]) & set(y[1]) if one.is_open else kept == set(x[1])


@pytest.mark.parametrize("variant", ["crlf", "byte-order-mark", "no-header", "three-columns"])
def test_merging_equal_files_gives_their_annotations(cli, variant):
    first = CASES / "cupt" / "same-score" / f"{variant}.cupt"
    cli("agree", first, CASES / "cupt" / "pred.cupt", "--merge", "m.cupt")
    assert read_sentences("m.cupt") == read_sentences(first)


@pytest.mark.parametrize("form", ["jsonl", "coam", "tags", "dimsum", "conllulex"])
def test_every_format_is_read_and_merged(cli, form):
    a = annotator("a.cupt", (GAVE, [([2, 4], "VID")]), (RAIN, []))
    annotator("b.cupt", (TOOK, [([2, 5], "VID")]), (GAVE, [([2, 4], "VID")]))
    b = write("b", cli("convert", "b.cupt", "--to", form).stdout)
    assert len(cli.json("concordance", b)["expressions"]) == 2
    for name, files in (("ab.cupt", [a, b]), ("ba.cupt", [b, a])):
        assert cli.json("agree", *files, "--merge", name)["pairs"][0]["f1"]["value"] == 1
        found = {one.forms[0]: [m.words for m in one.mwes] for one in read_sentences(name)}
        assert found == {"She": [(2, 4)], "He": [(2, 5)], "It": []}


def test_files_of_one_name_are_told_apart_by_their_folders(cli, tmp_path):
    files = [annotator(tmp_path / name / "test.cupt", (RAIN, [])) for name in ("anna", "ben")]
    (pair,) = cli.json("agree", *files)["pairs"]
    assert pair["names"] == ["anna/test.cupt", "ben/test.cupt"]
    assert figures(pair) == [None, None, None]


def test_merging_overwrites_nothing(cli, three):
    before = three[0].read_text()
    assert "overwrite the input" in cli.refused("agree", *three, "--merge", "a.cupt", "--replace")
    for _ in range(2):
        cli("agree", *three, "--merge", "m.cupt")
    write("m.cupt", "an afternoon of adjudication")
    assert "--replace" in cli.refused("agree", *three, "--merge", "m.cupt")
    assert Path("m.cupt").read_text() == "an afternoon of adjudication"
    assert three[0].read_text() == before


def test_files_that_cannot_be_compared_are_refused(cli, three):
    a = three[0]
    assert "given twice" in cli.refused("agree", a, "./a.cupt")
    assert "share no annotated" in cli.refused("agree", a, annotator("d.cupt", (RAIN, [])))
    assert "one kind" in cli.refused("agree", a, SAMPLE / "gold.csv")
    blind = write("blind.cupt", cupt([(GAVE, [])]).replace("*", "_"))
    assert "no annotations" in cli.refused("agree", a, blind)
    assert "no annotations" in cli.refused("concordance", blind)
    assert 'Write "*"' in cli.refused("agree", a, write("e.cupt", a.read_text().replace("*", "_")))


def test_label_files_get_kappa(cli):
    from sklearn.metrics import cohen_kappa_score

    rng = random.Random(0)
    a = [rng.randint(0, 1) for _ in range(60)]
    b = [label if rng.random() < 0.8 else 1 - label for label in a]
    rows = "".join(f"{at},e{at % 15},text {at},{label}\n" for at, label in enumerate(a))
    write("a.csv", "ID,MWE,Target,Label\n" + rows)
    write("b.csv", "ID,Label\n" + "".join(f"{at},{b[at]}\n" for at in range(59, 9, -1)))
    found = cli.json("agree", "a.csv", "b.csv")
    assert figures(found["pairs"][0]) == [
        None,
        None,
        pytest.approx(cohen_kappa_score(a[10:], b[10:])),
    ]
    assert len(found["disagreements"]) == sum(a[at] != b[at] for at in range(10, 60))
    assert "cannot be merged" in cli.refused("agree", "a.csv", "b.csv", "--merge", "m.csv")
    write("c.csv", "ID,MWE,Target,Label\n" + rows.replace("text", "other"))
    assert "other text" in cli.refused("agree", "a.csv", "c.csv")


def test_concordance_groups_by_lemmas_and_filters(cli):
    sentences = [
        (TOOK, [([2, 5], "LVC")]),
        (GAVE, [([2, 4], "VPC")]),
        (["Up", "he", "gives"], [([1, 3], "VID")]),
        (["gave", "up"], [([1, 2], "VPC")]),
    ]
    text = (
        cupt(sentences).replace("gave\tgave", "gave\tgive").replace("gives\tgives", "gives\tgive")
    )
    file = write("a.cupt", text)
    first, second = cli.json("concordance", file)["expressions"]
    assert (first["expression"], first["frequency"], second["frequency"]) == ("give up", 3, 1)
    assert first["variants"] == {"gave … up": 1, "up … gives": 1, "gave up": 1}
    assert first["uses"][0]["context"] == "She [gave] it [up] ."

    def frequencies(*options):
        return [one["frequency"] for one in cli.json("concordance", file, *options)["expressions"]]

    assert frequencies("--lemma", "Give") == frequencies("--top", 1, "--uses", 1) == [3]
    assert frequencies("--category", "vpc") == [2]
    assert "LVC, VID and VPC" in cli.refused("concordance", file, "--category", "IRV")


def test_concordance_reads_what_tag_writes(cli):
    mwe = {"text": "gave ... up", "words": [2, 4], "spans": [[4, 8], [12, 14]], "confidence": 0.9}
    line = {"file": "a.txt", "start": 0, "text": "She gave it up.", "tokens": GAVE, "mwes": [mwe]}
    result = cli("concordance", write("tagged.jsonl", json.dumps(line)))
    assert "She [gave] it [up] ." in result.stdout
    assert "no lemmas" in result.stderr


def test_text_stays_text(cli):
    forms = ["=1+1", "<script>", "\x1b[31m"]
    a, b = annotator("<i>.cupt", (forms, [([1, 2], "<b>")])), annotator("b.cupt", (forms, []))
    for command in (["concordance", a, b], ["agree", a, b]):
        page = cli(*command, "--format", "html").stdout
        assert "&lt;script&gt;" in page
        assert not any(tag in page for tag in ("<script>", "<b>", "<i>"))
        rows = csv.reader(io.StringIO(cli(*command, "--format", "csv").stdout))
        assert not any(cell.startswith("=") for row in rows for cell in row)
        assert "\\x1b[31m" in cli(*command).stdout
        for form in ("latex", "markdown"):
            assert "script" in cli(*command, "--format", form).stdout


def test_stats_of_files(cli, three):
    rows = cli.json("data", "stats", *three[:2])["tables"][0]["rows"]
    assert [row["File"] for row in rows] == ["a.cupt", "b.cupt"]
    assert [rows[0][key] for key in ("Sentences", "Words", "MWEs", "% gappy")] == [2, 11, 3, 2 / 3]
    write("l.csv", "ID,Language,MWE,Label\n1,EN,a,0\n2,EN,b,1\n3,PT,c,0\n")
    rows = cli.json("data", "stats", "l.csv")["tables"][0]["rows"]
    assert [(row["Language"], row["% idiomatic"]) for row in rows] == [("EN", 0.5), ("PT", 1)]
    assert "cannot be read" in cli.refused("data", "stats", "absent.cupt")
    assert "parseme-1.2" in cli.refused("data", "stats", "parseme-1.9")
