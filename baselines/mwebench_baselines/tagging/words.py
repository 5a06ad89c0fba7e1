"""Split a sentence into words, as the training corpora do.

Words end at Unicode's word boundaries (UAX #29), which the `regex` library finds. The rules here
are where the treebanks depart from those. Markup tags and colour codes count as space.
"""

import unicodedata
from functools import cache

import regex

from mwebench_baselines.tagging.results import Span

ENGLISH = "EN"
_MARKUP = regex.compile(r"""</?[A-Za-z][\w:-]*+(?:\s++[\w:-]++=(?:"[^"<]*"|'[^'<]*'))*+\s*+/?>""")

_SPACE = rf"{_MARKUP.pattern}|\x1b\[[\d;]*m|[\s\p{{Cc}}\p{{Cs}}\u200b\ufeff]+"
_WHOLE = [
    r"""(?i:https?://|www\.)[^\s<>"]{0,2000}[\w/]""",
    r"\w[\w.+-]{0,63}+@[\w-]+(?:\.[\w-]+)+",
    r"(?:\p{L}\.){2,}(?!\w)",  # p.m.
    r"[:;=]-?[()DP]+(?!\w)",  # :-)
    r"[.!?]+|-+|\*+|\++|\$+|_+|=+",
    r"\p{Lu}&\p{Lu}(?!\w)",  # B&B
    r"\p{Ll}{2,}+(?=[.:]\p{Lu})",  # The end of a sentence, with no space after it.
]
_ENGLISH_WHOLE = [
    r"(?i:mrs?|ms|drs?|prof|st|jr|inc|vs|ltd|corp|etc|esp|ave)\.(?=\s*[^\s.])",
    r"[A-HJ-Z]\.(?=\s+\w)",  # An initial.
    r"(?i:[bw]/[co]?)(?!\w)",
    r"(?i:e|re|co|non|pre|post|anti|semi|mid|mis|over|ex)-\p{L}+",
    r"\d+['’]s(?!\w)",
    r"\d+(?:[.,:]\d+|/\d+|-\d{3,4}(?!\d))*+(?=(?i:[ap]m|k|mins?|hrs?|lbs?|oz)?(?!\w))",
]
_ENGLISH_CLITIC = regex.compile(
    r"(?i)\B(?=n['’]t$)|(?<!\d)(?=['’](?:s|m|d|ll|re|ve)$)"
    r"|(?<=^can)(?=not$)|(?<=^(?:gon|wan))(?=na$)|(?<=^(?:got|out))(?=ta$)"
    r"|(?<=^(?:do|does|did|ca|wo|is|was|are|have|could|would))(?=nt$)"
    r"|(?<=^i)(?=(?:m|ve)$)|(?<=^that)(?=s$)"
    r"|(?<=^a)(?=lot$)|(?<=^in)(?=fact$)|(?<=^after)(?=all$)"
)
# These write an elided word, such as l', apart from the next.
_ELIDING = {"CA", "FR", "GA", "IT"}
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@cache
def _pattern(language: str) -> regex.Pattern[str]:
    if language == ENGLISH:
        rules = [*_WHOLE, *_ENGLISH_WHOLE, r"\p{Latin}+(?:['’]\p{Latin}+)+"]
    else:
        elided = (
            [r"(?i:\p{L}|\p{L}*qu|\p{L}+ll|un|mb)['’](?=\p{L})"] if language in _ELIDING else []
        )
        rules = [*_WHOLE, *elided, r"\w++(?:-\w+)+"]
    # Under the flag w, \b is a word boundary as Unicode defines it.
    return regex.compile(rf"(?V1){_SPACE}|({'|'.join(rules)}|(?w:\S+?(?:\b|(?!\S))))")


def word_spans(text: str, language: str) -> list[Span]:
    """Where each word is."""
    spans = []
    for match in _pattern(language).finditer(text):
        if word := match[1]:
            start, end = match.span()
            if language == ENGLISH and (clitic := _ENGLISH_CLITIC.search(word, 1)):
                spans.append((start, start + clitic.start()))
                start += clitic.start()
            spans.append((start, end))
    return spans


def as_in_corpus(word: str, language: str) -> str:
    """A word as a model has seen it spelt: composed and, in English, with straight quotes."""
    word = unicodedata.normalize("NFC", word)
    return word.translate(_STRAIGHT) if language == ENGLISH else word
