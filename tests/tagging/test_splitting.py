"""Sentences and words, and their offsets."""

import random

import conllu
import pytest

from mwebench_baselines.tagging import splitting
from mwebench_baselines.tagging.words import word_spans
from tests.helpers import DATA, needs_data


def words(text, language="EN"):
    return [text[start:end] for start, end in word_spans(text, language)]


def sentences(text, lines=False):
    return [sentence for _, sentence in splitting.sentences([text], "EN", lines)]


@pytest.mark.parametrize(
    ("text", "expected", "language"),
    [
        ("I don't think it's Jo's, can't you?", "I do n't think it 's Jo 's , ca n't you ?", "EN"),
        ("“They’ll gonna cannot”", "“ They ’ll gon na can not ”", "EN"),
        ("Dr. Lee paid $3.50 at 5pm!!", "Dr. Lee paid $ 3.50 at 5 pm !!", "EN"),
        ("A top-notch e-mail to a@b.org.", "A top - notch e-mail to a@b.org .", "EN"),
        ("(see https://a.org/b?c=d).", "( see https://a.org/b?c=d ) .", "EN"),
        ("up👨‍👩‍👧🇮🇪 cafe\u0301", "up 👨‍👩‍👧 🇮🇪 cafe\u0301", "EN"),
        ('<a href="x">gave</a><br/>up if a<b and c>d', "gave up if a < b and c > d", "EN"),
        ("\x1b[32mJ. Lee\x1b[0m dont care alot", "J. Lee do nt care a lot", "EN"),
        ("L'eau qu'il boit aujourd'hui", "L' eau qu' il boit aujourd'hui", "FR"),
        ("D'éirigh an t-uisce.", "D' éirigh an t-uisce .", "GA"),
        ("می\u200cخواهم بروم؟", "می\u200cخواهم بروم ؟", "FA"),
    ],
)
def test_words_are_those_of_the_treebanks(text, expected, language):
    assert words(text, language) == expected.split(" ")


@needs_data
def test_words_agree_with_streusle():
    def offsets(forms):
        ends = [len("".join(forms[: at + 1])) for at in range(len(forms))]
        return set(zip([0, *ends], ends, strict=False))

    right = total = 0
    for sentence in conllu.parse((DATA / "streusle/dev/streusle.ud_dev.conllulex").read_text()):
        gold = offsets([word["form"] for word in sentence if isinstance(word["id"], int)])
        right += len(gold & offsets(words(sentence.metadata["text"])))
        total += len(gold)
    assert right / total > 0.985


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_wrapped_line_goes_on_and_a_blank_one_ends(end):
    text = "A title\n\nDr. Lee gave\nup. He left.\n".replace("\n", end)
    assert sentences(text) == ["A title", f"Dr. Lee gave{end}up.", "He left."]
    assert sentences(text, lines=True) == ["A title", "Dr. Lee gave", "up. He left."]


@pytest.mark.parametrize("unit", ["word ", "x", " ", "\n", '"( '])
def test_text_that_never_ends_a_sentence_is_cut(unit):
    text = unit * (200_000 // len(unit))
    found = sentences(text)
    assert max(map(len, found), default=0) <= splitting.LONGEST_SENTENCE
    assert "".join(" ".join(found).split()) == "".join(text.split())
    if unit == "word ":
        assert set(" ".join(found).split()) == {"word"}


@pytest.mark.parametrize("seed", range(6))
def test_each_character_is_in_one_word_however_the_text_arrives(seed):
    rng = random.Random(seed)
    parts = ["Give", "up", "don’t", "'", '"', ". ", "?", "😀", "e\u0301", "我", "3.5", "-", "\r\n"]
    parts += [" "] * 8 + ["\n\n", "\t", "\xa0"] * (seed % 2)
    text, lines = "".join(rng.choices(parts, k=40_000)), seed > 3
    cuts = sorted(rng.sample(range(len(text)), 30))
    chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    found = list(splitting.sentences(chunks, "EN", lines))
    assert found == list(splitting.sentences([text], "EN", lines))
    assert all(text[start : start + len(one)] == one for start, one in found)
    covered = [
        at
        for start, sentence in found
        for a, b in word_spans(sentence, "EN")
        for at in range(start + a, start + b)
    ]
    assert covered == [at for at, character in enumerate(text) if not character.isspace()]


def test_a_sentence_at_the_edge_of_what_is_held_stays_whole():
    expected = [f"Number {at} gave it all up." for at in range(5000)]
    assert sentences(" ".join(expected)) == expected
