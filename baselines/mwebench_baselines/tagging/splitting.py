"""Split a text of any length into sentences, holding only a little of it at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

from mwebench_baselines.tagging.results import Span

LONGEST_SENTENCE = 1_000
"""Running text with no sentence end in this many characters is cut at a line end or a space."""
LONGEST_LINE = 10_000

_WINDOW = 32_768
_LINE_END = r"(?>\r*\n|[\r\x85\u2028])"
_LINE = re.compile(_LINE_END)
_PARAGRAPH = re.compile(rf"{_LINE_END}[ \t\xa0]*+{_LINE_END}|[\f\u2029]")
# The splitter is to see neither the line ends of wrapped text nor what UTF-8 cannot hold.
_AS_SPACE = re.compile(r"[\s\ud800-\udfff]")
_LAST_BREAKS = [re.compile(rf"(?s).+{mark}") for mark in (r"[\r\n]", r"\s")]


def sentences(
    chunks: Iterable[str], language: str, lines: bool = False
) -> Iterator[tuple[int, str]]:
    """Each sentence of the text that the chunks make up, after its offset in that text.

    A blank line always ends a sentence. With `lines`, each line is one.
    """
    pending, offset = "", 0
    for chunk in chunks:
        pending += chunk
        done = 0
        while len(pending) - done > _WINDOW:
            window = pending[done : done + _WINDOW]
            *whole, last = _paragraphs(window, lines)
            # What reaches the window's end may go on after it, and is read again with the next.
            if last[0] >= _WINDOW // 2:
                spans, end = _split(window, whole, language, lines), last[0]
            else:
                *spans, (end, _) = _split(window, [*whole, last], language, lines)
            yield from _stripped(window, spans, offset + done)
            done += end
        pending, offset = pending[done:], offset + done
    spans = _split(pending, _paragraphs(pending, lines), language, lines)
    yield from _stripped(pending, spans, offset)


def _paragraphs(text: str, lines: bool) -> list[Span]:
    breaks = (match.end() for match in (_LINE if lines else _PARAGRAPH).finditer(text))
    return list(pairwise([0, *breaks, len(text)]))


def _split(text: str, paragraphs: Iterable[Span], language: str, lines: bool) -> list[Span]:
    """The sentences of the paragraphs, with the spaces around them."""
    spans: list[Span] = []
    for start, end in paragraphs:
        starts = [start]
        if not lines:
            flat = _AS_SPACE.sub(" ", text[start:end])
            found = sentencex.get_sentence_boundaries(language.lower(), flat)
            starts += [start + sentence["start_index"] for sentence in found[1:]]
        for span in pairwise([*starts, end]):
            spans += _shortened(text, span, LONGEST_LINE if lines else LONGEST_SENTENCE)
    return spans


def _shortened(text: str, span: Span, longest: int) -> Iterator[Span]:
    start, end = span
    while end - start > longest:
        breaks = (pattern.match(text, start, start + longest) for pattern in _LAST_BREAKS)
        late = (one.end() for one in breaks if one and one.end() > start + longest // 2)
        cut = next(late, start + longest)
        yield start, cut
        start = cut
    yield start, end


def _stripped(text: str, spans: Iterable[Span], offset: int) -> Iterator[tuple[int, str]]:
    for start, end in spans:
        if sentence := text[start:end].lstrip():
            yield offset + end - len(sentence), sentence.rstrip()
