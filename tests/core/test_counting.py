"""Seeded property tests against brute force, scikit-learn and conllu."""

import math
import random
from collections import Counter
from itertools import permutations

import conllu
import pytest
from sklearn.metrics import f1_score

import mwebench
from mwebench import MWE
from tests.helpers import CASES, DATA, HEADER, cupt, random_corpus, read_corpus, write


def brute_force(gold, predicted, belongs):
    mwe, token = Counter(), Counter()
    for (forms, golds), (_, predictions) in zip(gold, predicted, strict=True):
        a, b = (
            {frozenset(w) for w, c in side if belongs(forms, w, c)} for side in (golds, predictions)
        )
        small, large = sorted((list(a), list(b)), key=len)
        best = max(
            sum(len(x & y) for x, y in zip(small, order, strict=True))
            for order in permutations(large, len(small))
        )
        mwe.update(dict(enumerate([len(a & b), len(b), len(a)])))
        token.update(dict(enumerate([best, sum(map(len, b)), sum(map(len, a))])))
    return [tuple(counts[at] for at in (0, 0, 1, 2)) for counts in (mwe, token)]


@pytest.mark.parametrize("seed", range(25))
def test_counts_equal_brute_force(seed):
    gold, predicted = (random_corpus(2 * seed + side, words=seed) for side in (0, 1))
    seen = random_corpus(99, 8, words=seed + 1000)
    lemmas = lambda forms, words: tuple(sorted(forms[at - 1].lower() for at in words))  # noqa: E731
    span = lambda forms, words: tuple(forms[words[0] - 1 : words[-1]])  # noqa: E731
    known, spelt = ({key(f, w) for f, mwes in seen for w, _ in mwes} for key in (lemmas, span))
    slices = {
        "mwe": lambda f, w, c: True,
        "mwe:VID": lambda f, w, c: c == "VID",
        "discontinuous": lambda f, w, c: w[-1] - w[0] >= len(w),
        "single_token": lambda f, w, c: len(w) == 1,
        "unseen": lambda f, w, c: lemmas(f, w) not in known,
        "identical": lambda f, w, c: lemmas(f, w) in known and span(f, w) in spelt,
        "variant": lambda f, w, c: lemmas(f, w) in known and span(f, w) not in spelt,
    }
    scorer = mwebench.Scorer(write("gold.cupt", cupt(gold)), train=write("seen.cupt", cupt(seen)))
    report = scorer.score(write("pred.cupt", cupt(predicted)))
    for metric, belongs in slices.items():
        by_mwe, by_token = brute_force(gold, predicted, belongs)
        assert report.scores[metric].counts == (by_mwe,)
        if metric.startswith("mwe"):
            assert report.scores[metric.replace("mwe", "token")].counts == (by_token,)
    in_memory = [[MWE(tuple(words), category) for words, category in mwes] for _, mwes in predicted]
    assert scorer.score(in_memory).scores == report.scores


@pytest.mark.parametrize("seed", range(25))
def test_macro_f1_equals_scikit_learn(seed):
    rng = random.Random(seed)
    bias = rng.choice([0, 0.3, 0.5, 1])
    rows = [
        (at, rng.choice(["EN", "GL"]), int(rng.random() < bias), rng.randrange(2) * (seed % 5 > 0))
        for at in range(rng.randint(5, 40))
    ]
    gold = write(
        "gold.csv", "ID,Language,Label\n" + "".join(f"{i},{lang},{g}\n" for i, lang, g, _ in rows)
    )
    report = mwebench.score({key: label for key, _, _, label in rows}, gold)
    for language, scores in [*report.languages.items(), (None, report.scores)]:
        pairs = [row[2:] for row in rows if language in {None, row[1]}]
        assert scores["macro"].f1 == pytest.approx(
            f1_score(*zip(*pairs, strict=True), average="macro")
        )
        assert scores["macro"].interval is None


FILES = [
    *CASES.glob("*/gold.cupt"),
    *CASES.glob("*/pred.cupt"),
    *DATA.glob("parseme/2.0-samples/[ES]*"),
]


@pytest.mark.parametrize(
    "path",
    sorted(path for path in FILES if path.parent.name != "ids-restart"),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_scan_equals_conllu(path):
    corpus = read_corpus(path).corpus
    parsed = [one for one in conllu.parse(path.read_text(encoding="utf-8")) if one]
    assert len(corpus) == len(parsed)
    for at, (sentence, mwes) in enumerate(zip(parsed, corpus.as_lists(corpus.mwes), strict=True)):
        tokens, expected = [], {}
        for token in sentence:
            key = token["id"]
            is_range = isinstance(key, tuple) and key[1] == "-"
            tokens += [] if is_range else [token["form"]]
            words = (
                range(key[0], key[2] + 1)
                if is_range
                else ["".join(map(str, key)) if isinstance(key, tuple) else key]
            )
            for code in set(token["parseme:mwe"].split(";")) - {"*", "_"}:
                expected.setdefault(int(code.split(":")[0]), set()).update(words)
        assert corpus.forms.text(*corpus.starts[at : at + 2]) == tokens
        assert Counter(frozenset(mwe.words) for mwe in mwes) == Counter(
            map(frozenset, expected.values())
        )


def test_conllu_sentences_are_accepted():
    folder = CASES / "random-1"
    files = [folder / f"{name}.cupt" for name in ("pred", "gold", "seen")]
    predicted, gold, seen = (conllu.parse(path.read_text(encoding="utf-8")) for path in files)
    assert mwebench.score(predicted, gold, train=seen) == mwebench.score(*files[:2], train=files[2])


def test_greedy_pairing_would_be_wrong():
    forms = list("abcdefg")
    gold = write("gold.cupt", cupt([(forms, [([1, 2, 3, 4, 5], "VID"), ([1, 2], "VID")])]))
    report = mwebench.score([[MWE((1, 2, 3)), MWE((4, 5, 6))]], gold)
    assert report.scores["token"].counts == ((4, 4, 6, 7),)


def test_code_on_a_range_row_covers_its_words():
    rows = ["1\tgo\t*", "2-3\tdonne-moi\t1:VID", "2\tdonne\t*", "3\tmoi\t*", "4\tça\t1"]
    corpus = read_corpus(
        write("a.cupt", "# global.columns = ID FORM PARSEME:MWE\n" + "\n".join(rows))
    ).corpus
    assert corpus.as_lists(corpus.mwes) == [[MWE((2, 3, 4), "VID")]]


def test_blank_lemma_is_the_form_only_in_seen_data():
    text = HEADER + "1\tgive\t_\t_\t_\t_\t_\t_\t_\t_\t1:VID\n2\tit\tit\t_\t_\t_\t_\t_\t_\t_\t*\n"
    blank, full = (
        write("blank.cupt", text),
        write("full.cupt", text.replace("give\t_", "give\tgive")),
    )
    assert mwebench.score(full, full, train=blank).scores["seen"].counts == ((1, 1, 1, 1),)
    assert mwebench.score(blank, blank, train=blank).scores["unseen"].counts == ((1, 1, 1, 1),)


def test_diversity():
    sentences = [(forms.split(), [([1, 2], "VID")]) for forms in ["a b", "b A", "a b", "c d"]]
    gold = write("gold.cupt", cupt(sentences))
    entropy = -(0.75 * math.log(0.75) + 0.25 * math.log(0.25))
    assert mwebench.score(gold, gold).diversity["und"] == pytest.approx(
        (2, entropy, entropy / math.log(2))
    )


def test_slice_without_gold_has_no_score():
    gold = write("gold.cupt", cupt([(["a", "b"], [([1, 2], "VID")])]))
    assert mwebench.score([[MWE((1,))]], gold).scores["single_token"].f1 is None


def test_signature_hashes_content_not_bytes():
    clean, folder = CASES / "cupt" / "pred.cupt", CASES / "cupt" / "same-score"
    mark = lambda gold: mwebench.score(clean, gold).signature  # noqa: E731
    assert {mark(folder / name) for name in ("crlf.cupt", "no-comments.cupt")} == {mark(clean)}
    assert mark(CASES / "cupt" / "gold.cupt") != mark(clean)
