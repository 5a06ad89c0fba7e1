"""MWEs and mistakes highlighted in their sentences."""

import html
import random
import re

from mwebench.render.highlight import Highlight, highlighted
from tests.helpers import SAMPLE, cupt, write


def visible(markup):
    return html.unescape(re.sub(r"<sub>.*?</sub>|<[^>]*>", "", markup))


def test_errors_as_html_marks_each_side_and_dots_the_gap(cli):
    forms = ["She", "gave", "<b>it", "up"]
    write("gold.cupt", cupt([(forms, [((2, 4), "VPC")])]))
    write("pred.cupt", cupt([(forms, [((1, 2), "<i>")])]))
    page = cli("errors", "pred.cupt", "--gold", "gold.cupt", "--format", "html").stdout
    assert (
        'She <mark class="gold">gave</mark> <span class="gap">&lt;b&gt;it</span> '
        '<mark class="gold">up</mark>'
    ) in page
    assert '<mark class="predicted">She</mark> <mark class="predicted">gave</mark>' in page
    assert "Sentence 1 · partial" in page
    assert "<b>" not in page
    assert "<i>" not in page


def test_a_huge_sentence_is_cut_around_the_mistake(cli):
    forms = ["word"] * 5000
    write("gold.cupt", cupt([(forms, [((2500, 2501), "VID")])]))
    write("pred.cupt", cupt([(forms, [])]))
    page = cli("errors", "pred.cupt", "--gold", "gold.cupt", "--format", "html").stdout
    row = visible(re.search(r'<td dir="auto">(.*?)</td>', page)[1])
    assert row.split() == ["…", *["word"] * 402, "…"]


def test_wrong_labels_are_listed_by_id(cli):
    arguments = ["errors", SAMPLE / "pred.csv", "--gold", SAMPLE / "gold.csv"]
    page = cli(*arguments, "--format", "html").stdout
    wrong = [str(one["id"]) for one in cli.json(*arguments)["errors"]]
    assert wrong
    assert re.findall(r"<header>ID (\w+),", page) == wrong


def test_running_text_keeps_its_characters_and_marks_every_word_of_every_mwe():
    rng = random.Random(0)
    for _ in range(200):
        words = rng.choices(["a", "<b>", "&amp;", '"', "打"], k=rng.randint(1, 8))
        spaces = rng.choices(["", " ", "\n"], k=len(words))
        mwes = [
            Highlight(rng.sample(range(len(words)), rng.randint(1, len(words))), '"><u>')
            for _ in range(rng.randint(0, 6))
        ]
        markup = highlighted(words, mwes, spaces)
        assert visible(markup) == "".join(map(str.__add__, words, spaces))
        assert markup.count("<mark") == sum(len(mwe.positions) for mwe in mwes)
        assert markup.count("<sub>") == len(mwes)
        assert "<u>" not in markup
