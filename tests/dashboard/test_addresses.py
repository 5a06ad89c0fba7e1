"""A link keeps its meaning."""

from dataclasses import replace

import pytest

from mwebench.results.catalogue import Catalogue
from mwebench.results.entry import Draft
from tests.dashboard.pages import address, control, pick, ran, text, visit
from tests.helpers import write
from tests.toy import marked


@pytest.mark.parametrize("metric", ["Unseen", "unseen", "UNSEEN"])
def test_a_link_to_the_first_page_that_makes_a_choice_is_a_ranking(metric):
    app = visit(None, metric=metric)
    assert "parseme-1.2 test, GA: Unseen F1" in text(app)
    assert address(app) == {"benchmark": ["parseme-1.2"], "split": ["test"], "metric": ["Unseen"]}


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"benchmark": "semeval-2022-zero-shot"}, "semeval-2022-zero-shot eval, EN PT: Macro F1"),
        ({"benchmark": "semeval-2022-zero-shot", "split": "test"}, "Macro F1, as reported"),
        ({"benchmark": "parseme-1.1", "lang": ["EN", "HI"]}, "test, EN HI: MWE-based F1"),
        ({"benchmark": "parseme-1.1", "lang": "en,hi", "metric": "token"}, "EN HI: Token-based"),
        ({"track": "closed", "metric": "mwe:VID"}, "VID F1"),
        ({"benchmark": "dimsum"}, "Link-based F1"),
    ],
)
def test_rankings(query, words):
    assert words in text(visit(None, **query))


@pytest.mark.parametrize(
    ("page", "key"),
    [("errors", "system"), ("compare", "b"), *(("ranking", key) for key in ("benchmark", "lang"))],
)
def test_what_is_not_here_is_said_and_nothing_shown_in_its_place(page, key):
    app = visit(page, **{key: "nosuch"})
    assert 'This link asks for "nosuch"' in text(app)
    assert "F1" not in text(app)
    assert address(app)[key] == ["nosuch"]


def test_choosing_mends_a_broken_link():
    assert "lexicon on parseme-1.2" in text(pick(visit("system", system="x"), "System", "lexicon"))


def test_later_saves_do_not_change_the_opponent(cli):
    def save(name, found):
        gold = write("gold.cupt", marked(12))
        cli("score", write("p.cupt", marked(found)), "--gold", gold, "--save", name)

    save("early", 3)
    save("mine", 6)
    before = text(visit("compare", a="mine"))
    assert "mine is 26.7 points ahead of early" in before
    save("better", 12)
    save("between", 8)
    app = visit("compare", a="mine")
    assert text(app) == before
    assert address(app)["b"] == ["early"]


def test_a_link_to_a_shipped_entry_survives_a_namesake():
    app = visit("system", system="lexicon")
    link, before = address(app), text(app)
    catalogue = Catalogue()
    other = catalogue.entry(catalogue.only("most-frequent", "parseme-1.2", "test"))
    catalogue.store.save([Draft(replace(other, name="lexicon"), {})])
    assert text(visit("system", **link)) == before
    assert text(visit("system", system="lexicon (shipped)")) == before
    assert "|most-frequent|" in text(visit("system", system="lexicon"))


def test_a_change_keeps_the_choices_that_still_fit():
    app = visit("system", benchmark="semeval-2022-zero-shot", split="dev", system="sbert")
    assert "sbert on semeval-2022-zero-shot eval" in text(pick(app, "Split", "eval"))
    assert "on parseme-1.1 test" in text(pick(app, "Benchmark", "parseme-1.1"))


def test_choices_follow_a_visitor_who_uses_the_menu():
    app = visit("system", benchmark="parseme-1.1", system="lexicon").switch_page("views/errors.py")
    app.query_params.clear()
    assert [control(ran(app), name).value for name in ("Benchmark", "System")] == [
        "parseme-1.1",
        "lexicon",
    ]
