"""Each shape of prediction in memory scores as the file that says the same."""

import io
import random

import numpy as np
import pandas as pd
import pytest

import mwebench
from mwebench import InputError
from tests.helpers import cupt, write
from tests.toy import declare, f1, marked, uses

TAGGED, PLAIN = ["B-VID", "I-VID", "O", "O"], ["O"] * 4
TAGS = [TAGGED] * 6 + [PLAIN] * 6
STRINGS = [[f"w{at}a w{at}b"] * (at < 6) for at in range(12)]
IDS = [f"s{at}" for at in range(12)]


@pytest.fixture
def scorer():
    header, body = marked(12).split("\n", 1)
    named = (
        f"# source_sent_id = . . s{at}\n{one}\n\n" for at, one in enumerate(body.split("\n\n")[:12])
    )
    return mwebench.Scorer(write("gold.cupt", f"{header}\n{''.join(named)}"), resamples=0)


SHAPES = {
    "tags": lambda: TAGS,
    "gappy tags": lambda: [[tag[0] for tag in tags] for tags in TAGS],
    "an array of tags": lambda: np.array(TAGS),
    "generators": lambda: (iter(tags) for tags in TAGS),
    "strings": lambda: STRINGS,
    "texts": lambda: [[{"text": one, "category": "VID"} for one in own] for own in STRINGS],
    "word IDs": lambda: [[{"words": np.array([1, 2])}] * (at < 6) for at in range(12)],
    "rows": lambda: [{"tags": tags} for tags in TAGS],
    "a Series": lambda: pd.Series(TAGS),
    "a Series by ID": lambda: pd.Series(STRINGS, IDS)[::-1],
    "a frame": lambda: pd.DataFrame({"mwes": STRINGS}),
    "a frame by ID": lambda: pd.DataFrame({"id": IDS, "tags": TAGS}).sample(frac=1, random_state=0),
    "a frame indexed by ID": lambda: pd.DataFrame({"id": IDS, "tags": TAGS}).set_index("id")[::-1],
    "a text file": lambda: io.StringIO(marked(6)),
    "a binary file": lambda: io.BytesIO("".join(f"{' '.join(one)}\n" for one in TAGS).encode()),
    "one language": lambda: {"ga": TAGS},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape(scorer, shape):
    assert scorer.score(SHAPES[shape]()).f1 == pytest.approx(f1(6))


REFUSED = {
    "tags of no scheme": ([["LABEL_0"] * 4] * 12, '"LABEL_0" is not a tag'),
    "tags for pieces": ([["LABEL_0"] * 7] * 12, '"LABEL_0" is not a tag'),
    "zero for O": ([["B", "I", "0", "0"]] * 12, '"0" is not a tag'),
    "one wrong tag": ([*TAGS[:11], ["O", "O", "X", "O"]], "sentence 12 .* not a tag"),
    "tags among strings": ([TAGGED, *STRINGS[1:]], "sentence 2 .* not a tag"),
    "a string like a tag": ([["E-Mail"], *[[]] * 11], r'1 tag for 4 words.*\{"text"'),
    "label numbers": (np.zeros((12, 4), int), "Give each sentence a list"),
    "a string for a sentence": (["B I O O"] * 12, "Give each sentence a list"),
    "a Series of lines": (pd.Series(["B I O O"] * 12), "Give each sentence a list"),
    "short tags": ([TAGGED[:3]] * 12, "truncated=True"),
    "long tags": ([[*TAGGED, "O"]] * 12, "5 tags for 4 words"),
    "a shuffled Series": (pd.Series(TAGS)[::-1], "out of order"),
    "a missing cell": (pd.Series([None, *TAGS[1:]]), "sentence 1 has"),
    "gold beside predictions": (pd.DataFrame({"tags": TAGS, "pred": TAGS}), "each be the answer"),
    "two answers": (pd.DataFrame({"tags": TAGS, "mwes": STRINGS}), "each be the answer"),
    "tags as MWEs": (pd.DataFrame({"mwes": TAGS}), "holds tags"),
    "strings as tags": (pd.DataFrame({"tags": STRINGS}), "not a tag"),
    "no answer": (pd.DataFrame({"output": TAGS}), 'needs the column "tags"'),
    "other words": (pd.DataFrame({"words": [list("pqrs")] * 12, "tags": TAGS}), "not the gold's"),
    "two languages for one gold": ({"GA": TAGS, "DE": TAGS}, "gold= and train="),
    "a language twice": ({"GA": TAGS, "ga": TAGS}, "given twice"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_could_be_misread_is_refused(scorer, case):
    predictions, told = REFUSED[case]
    with pytest.raises(InputError, match=told):
        scorer.score(predictions)


def test_a_string_that_looks_like_a_tag_is_a_string_among_others():
    gold = write(
        "gold.cupt", cupt([(["eine", "E-Mail"], [([2], "N")]), (list("xyz"), [([1, 2], "V")])])
    )
    report = mwebench.score([["E-Mail"], ["x y"]], gold)
    assert report.f1 == 1
    assert "aligner:" in report.signature


def test_truncated_tags_miss_the_rest(scorer):
    tags = [TAGGED[:2]] * 3 + [TAGGED[:1]] * 2 + [[]] * 7
    report = scorer.score(tags, truncated=True)
    assert report.scores["mwe"][:2] == (3 / 5, 3 / 12)
    assert "The tags of 12 sentences stop short. The 40 words left out" in " ".join(report.notes)
    assert scorer.score({"GA": tags}, truncated=True).f1 == report.f1
    for wrong, told in [(STRINGS, "only for tags"), (tags[:11], "11 sentences")]:
        with pytest.raises(InputError, match=told):
            scorer.score(wrong, truncated=True)


@pytest.mark.parametrize("seed", range(10))
def test_random_truncated_spans_are_counted_as_sets(seed):
    rng = random.Random(seed)

    def spans():
        return {(at, at + 1) for at in range(1, 10, 2) if rng.random() < 0.4}

    gold, predicted = ([spans() for _ in range(20)] for _ in range(2))
    kept = [rng.choice([0, 4, 8, 10]) for _ in gold]
    tags = [
        [tag for at in range(1, size, 2) for tag in ("BI" if (at, at + 1) in own else "OO")]
        for own, size in zip(predicted, kept, strict=True)
    ]
    left = [{s for s in own if s[1] <= size} for own, size in zip(predicted, kept, strict=True)]
    path = write("gold.cupt", cupt((list("abcdefghij"), [(s, "VID") for s in own]) for own in gold))
    (tally,) = mwebench.score(tags, path, truncated=True).scores["mwe"].counts
    assert tally.correct == sum(len(a & b) for a, b in zip(gold, left, strict=True))
    assert (tally.predicted, tally.gold) == (sum(map(len, left)), sum(map(len, gold)))


def test_a_mapping_from_language_scores_as_its_folder():
    options = {"benchmark": declare(("AA", "BB")), "split": "test"}
    write("out/AA/test.cupt", marked(6, text="AA"))
    other = write("out/BB/test.cupt", marked(3, text="BB"))
    expected = mwebench.score("out", **options)
    report = mwebench.score({"BB": str(other), "aa": TAGS}, **options)
    assert (report.scores, report.signature) == (expected.scores, expected.signature)
    assert report.languages["BB"]["mwe"].f1 == pytest.approx(f1(3))
    with pytest.raises(InputError, match=r"no predictions for BB.*lang="):
        mwebench.score({"AA": TAGS}, lang=["AA", "BB"], **options)
    with pytest.raises(InputError, match="the predictions for BB: 11 sentences"):
        mwebench.score({"AA": TAGS, "BB": TAGS[1:]}, **options)
    with pytest.raises(InputError):
        mwebench.score({"AA": other}, **options)


LABELS = {1: 0, 2: 0, 3: 1, 4: 0}
FRAME = pd.DataFrame({"id": LABELS.keys(), "label": LABELS.values()})


@pytest.mark.parametrize(
    "given",
    [
        pd.Series(LABELS)[::-1],
        FRAME[::-1],
        FRAME.set_index("id"),
        FRAME.astype(float),
        {"EN": LABELS},
    ],
    ids=["a Series", "a frame", "a frame indexed by ID", "floats", "by language"],
)
def test_labels(given):
    report = mwebench.score(given, write("gold.csv", uses([0, 0, 1, 1])))
    assert report.f1 == pytest.approx((4 / 5 + 2 / 3) / 2)


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ([0, 0, 1, 0], "by ID"),
        (np.array([0, 0, 1, 0]), "by ID"),
        (pd.Series([0, 0, 1, 0]), "ID 0 is not in the gold"),
        (pd.Series([0, 0, 1, 0, 1], [1, 2, 3, 4, 4]), "given twice"),
        (FRAME.assign(prediction=1), "two columns could be the answer"),
        (FRAME[["label"]], "ID"),
    ],
)
def test_labels_that_could_be_misread_are_refused(given, told):
    with pytest.raises(InputError, match=told):
        mwebench.score(given, write("gold.csv", uses([0, 0, 1, 1])))
