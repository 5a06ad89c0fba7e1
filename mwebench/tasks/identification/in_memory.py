"""Predictions as Python objects: MWEs, tags or strings for each sentence, or parsed sentences."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from mwebench.base.faults import Fault, InputError, listed, quoted, refusal
from mwebench.base.sources import Source
from mwebench.tasks.frames import is_frame, is_series, with_id_column
from mwebench.tasks.identification.answers import AS_TEXT, Answer, Answers, Quoted, unread_keys
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.tags import is_tag
from mwebench.tasks.interface import ANSWER_COLUMN, IN_MEMORY

_COLUMNS = ("tags", "mwes")
_REMEDY = (
    'Give each sentence a list: of tags like "B-VID", of strings like "gave up", or like '
    '[MWE(words=(2, 4), category="VID")].'
)


class _Row(NamedTuple):
    """A sentence's list, the column that it came from, and what tells which sentence it is."""

    items: Any
    column: str | None = None
    id: str | None = None
    words: list[str] | None = None
    whole: Mapping[Any, Any] | None = None


def sentences_in(given: Any) -> list[Any] | None:
    """An item for each sentence, or None if this is nothing like a list of sentences."""
    if is_frame(given):
        if not any(name in given.columns for name in _COLUMNS):
            return None
        if "language" in given.columns and given["language"].nunique() > 1:
            remedy = 'Give one frame for each: dict(list(frame.groupby("language"))).'
            raise refusal("the frame has several languages", remedy, IN_MEMORY)
        frame = with_id_column(given)
        return _with_index(frame.to_dict("records"), frame.index)
    if is_series(given):
        has_labels = len(given) and str(given.iloc[0]) in {"0", "1", "0.0", "1.0"}
        return None if has_labels else _with_index(given, given.index)
    return list(given) if _is_list(given) else None


def _with_index(sentences: Iterable[object], index: Any) -> list[_Row]:
    """An index of strings, or one named `id`, holds the sentences' IDs. Any other must rise."""
    rows = list(map(_as_row, sentences))
    if any(row.id for row in rows):
        return rows
    if index.name == "id" or all(isinstance(key, str) for key in index):
        return [row._replace(id=_as_id(key)) for row, key in zip(rows, index, strict=True)]
    if not index.is_monotonic_increasing:
        remedy = "Restore the gold's order with .sort_index(), or keep this one with .reset_index(drop=True)."
        raise refusal("the index is out of order", remedy, IN_MEMORY)
    return rows


def answers_of(sentences: Sequence[object], truncated: bool = False) -> Answers:
    """From a list for each sentence, or a row with `tags` or `mwes` and perhaps `id` and `words`.

    Lists of strings are tags throughout or strings throughout, and a mixture is refused.
    """
    rows = list(map(_as_row, sentences))
    for at, row in enumerate(rows):
        if not _is_list(row.items):
            raise InputError(_fault(at, row.items))
    lists, columns = [list(row.items) for row in rows], {row.column for row in rows}
    if truncated or "tags" in columns or _are_tags(lists):
        _check_tags(lists, truncated)
        if "mwes" in columns:
            raise refusal('"mwes" holds tags', f'Name it "tags". {AS_TEXT}', IN_MEMORY)
        pairs = zip(rows, lists, strict=True)
        answers = [Answer((), tags, row.id, row.words) for row, tags in pairs]
    else:
        answers = [
            Answer([_as_mwe(item, at) for item in lists[at]], None, row.id, row.words)
            for at, row in enumerate(rows)
        ]
    unread = unread_keys(rows[0].whole or {}, rows[0].column or "") if rows else {}
    return Answers(IN_MEMORY, answers, truncated, unread)


def _is_list(given: Any) -> bool:
    if type(given) is list:
        return True
    is_iterable = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
    return is_iterable and not isinstance(given, str | bytes | Mapping)


def _fault(at: int, wrong: object) -> Fault:
    return Fault(f"sentence {at + 1:,} has {quoted(repr(wrong), 70)}", _REMEDY, IN_MEMORY)


def _as_row(given: object) -> _Row:
    if isinstance(given, _Row):
        return given
    if not isinstance(given, Mapping) or not any(name in given for name in _COLUMNS):
        return _Row(given)
    column, *rivals = [key for key in given if key in _COLUMNS or ANSWER_COLUMN.fullmatch(str(key))]
    if rivals:
        cause = f"{listed(map(quoted, [column, *rivals]))} could each be the answer"
        raise refusal(cause, 'Keep only your predictions, as "tags" or as "mwes".', IN_MEMORY)
    words = given.get("words", given.get("tokens"))
    words = list(map(str, words)) if _is_list(words) else None
    return _Row(given[column], column, _as_id(given.get("id")), words, given)


def _as_id(key: object) -> str | None:
    """pandas writes a missing one as NaN."""
    return (str(key) or None) if isinstance(key, str | int) else None


def _is_tag(item: object) -> bool:
    return isinstance(item, str) and is_tag(item)


def _are_tags(lists: Sequence[Sequence[object]]) -> bool:
    """One string such as "E-Mail" may look like a tag, but not all those of a sentence."""
    if any(len(items) > 1 and all(map(_is_tag, items)) for items in lists):
        return True
    return any(lists) and all(map(_is_tag, chain.from_iterable(lists)))


def _check_tags(lists: Sequence[Sequence[object]], truncated: bool) -> None:
    with suppress(TypeError):  # What cannot be put in a set is no tag either.
        if all(map(_is_tag, set(chain.from_iterable(lists)))):
            return
    at, wrong = next(
        (at, one) for at, items in enumerate(lists) for one in items if not _is_tag(one)
    )
    remedy = 'Give each word a tag such as "B-VID", "I-VID" or "O". '
    remedy += "truncated=True is only for tags." if truncated else AS_TEXT
    raise refusal(f"{_fault(at, wrong).cause}, which is not a tag", remedy, IN_MEMORY)


def _as_mwe(item: object, at: int) -> MWE | Quoted:
    """From an `MWE`, a string, or a mapping with `words` or `text`, as JSON Lines has them."""
    if isinstance(item, str):
        return Quoted(item, bare=True)
    if isinstance(item, MWE | Mapping):
        fields: Mapping[str, Any] = item if isinstance(item, Mapping) else vars(item)
        words, text, category = fields.get("words", ()), fields.get("text"), fields.get("category")
        if isinstance(category, str | None):
            if _is_list(words) and (ids := tuple(words)):
                return MWE(ids, category)
            if isinstance(text, str):
                return Quoted(text, category)
    raise InputError(_fault(at, item))


def are_token_lists(sentences: Sequence[Any]) -> bool:
    """Whether the `conllu` package parsed these."""
    return bool(sentences) and all(hasattr(sentence, "metadata") for sentence in sentences)


def token_lists_as_file(sentences: Iterable[Any], name: str) -> Source:
    """Sentences of the `conllu` package as a .cupt file of the columns that scoring reads."""
    lines = ["# global.columns = ID FORM LEMMA PARSEME:MWE"]
    for number, sentence in enumerate(sentences, 1):
        for token in sentence:
            if "parseme:mwe" not in token:
                remedy = "conllu drops that column unless it finds a `# global.columns = ` header."
                raise refusal(f'sentence {number:,} has no "parseme:mwe" field', remedy, name)
            key = "".join(map(str, token["id"])) if isinstance(token["id"], tuple) else token["id"]
            cells = (token["form"], token.get("lemma"), token["parseme:mwe"])
            lines.append("\t".join([str(key), *(cell or "_" for cell in cells)]))
        lines.append("")
    return Source.from_bytes(name, "\n".join(lines).encode())
