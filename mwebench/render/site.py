"""The leaderboard as static pages, which need no server, no script and no outside address."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import NamedTuple

from mwebench.base import files
from mwebench.base.arrays import digest
from mwebench.base.faults import InputError, refusal
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.benchmarks.declaration import builtin
from mwebench.render import figures, overview, table
from mwebench.render.entries import making_tables, score_tables
from mwebench.render.formats import render
from mwebench.render.page import element, page
from mwebench.render.rankings import languages_text, ranking_tables, rankings_document, scope, title
from mwebench.results.catalogue import Catalogue, boards_of, key_of
from mwebench.results.entry import Board, Entry
from mwebench.results.folders import slug
from mwebench.results.ranking import Ranking, rank_boards

_INDEX = "index.html"
_OURS = re.compile(r"[^/]+\.html|[^/]+-[^/]+\.(csv|tex)")


class _View(NamedTuple):
    """One ranking of a board. `label` is the text of links to it, and `stem` names its files."""

    label: str
    stem: str
    ranking: Ranking


def write_site(
    catalogue: Catalogue,
    out: Path,
    name: str = "MWE leaderboard",
    about: str = "",
    hosted: bool = False,
    boards: Sequence[Board] | None = None,
) -> Path:
    """Write the site of a catalogue's boards, or of only `boards`, and return its first page.

    `name` and `about` are that page's heading and opening text. The tracks of a `hosted` task are
    ranked apart. Pages that an earlier call wrote and that are now out of date are removed.
    """
    if out.exists() and not out.is_dir():
        raise refusal("this is a file", "Name a folder.", str(out))
    if not all(map(_OURS.fullmatch, files.files_written(out))):
        raise refusal("it holds another command's output", "Name another folder.", str(out))
    texts: dict[str, str] = {}
    cards = []
    for board in boards_of(catalogue.index()) if boards is None else boards:
        entries = [one for one in catalogue.listing(board, None) if one.origin != "reported"]
        tracks = sorted({one.track for one in entries if one.track}) if hosted else []
        for track in tracks or (None,):
            views = list(_views(catalogue, board, track, hosted))
            if not views:
                continue
            cards.append(_card(views[0]))
            own = [one for one in entries if track in {None, one.track}]
            for view in views:
                texts[f"{view.stem}.html"] = _ranking_page(view, views, own, name)
                texts[f"{view.stem}.csv"] = render(rankings_document([view.ranking]), "csv")
                texts[f"{view.stem}.tex"] = render(ranking_tables(view.ranking), "latex")
            for entry in own:
                texts[_address(entry)] = _entry_page(_with_runs(catalogue, entry), views[0], name)
    if not cards:
        raise refusal("there is no result to publish", "Save or export one first.")
    parts = [element("h1", name), *(element("p", at, "lead") for at in about.split("\n\n") if at)]
    parts += ['<div class="cards">', *cards, "</div>", element("p", overview.OVERVIEW_NOTE, "note")]
    texts[_INDEX] = page(name, parts)
    files.write_into(out, {path: text.encode() for path, text in texts.items()}, prune=True)
    return out / _INDEX


def _views(catalogue: Catalogue, board: Board, track: str | None, hosted: bool) -> Iterator[_View]:
    """The main ranking, then those on the other headline metrics and on each language alone."""

    def ranked(metric: str | None = None, *languages: str) -> Iterator[_View]:
        for ranking in rank_boards(catalogue, *board, metric, languages, track):
            if ranking.board == board and (ranking.standings or not metric):
                parts = [None if hosted else board.benchmark, board.split, track, ranking.metric]
                stem = slug("-".join(filter(None, [*parts, *languages])))
                label = " ".join(languages) or f"{ranking.task.metrics.title(ranking.metric)} F1"
                yield _View(label, stem, ranking)

    for main in ranked():
        yield main
        for metric in main.ranking.task.metrics.headline:
            if metric != main.ranking.metric:
                yield from ranked(metric)
        shown = [*(one.entry for one in main.ranking.standings), *main.ranking.left_out]
        codes = {code for entry in shown for code in entry.languages} - {UNKNOWN_LANGUAGE}
        for code in sorted(codes) if len(codes) > 1 else ():
            yield from ranked(main.ranking.metric, code)


def _with_runs(catalogue: Catalogue, entry: Entry) -> Entry:
    """A hosted task's catalogue gives no runs, and its pages do without."""
    with suppress(InputError):
        return replace(entry, runs=catalogue.entry(key_of(entry)).runs)
    return entry


def _address(entry: Entry) -> str:
    """The digest keeps apart names that differ only in case, as some file systems do not."""
    return f"entry-{slug(entry.name)}-{digest(repr(tuple(key_of(entry))).encode())[:8]}.html"


def _link(text: str, address: str) -> str:
    return f'<a href="{escape(address)}">{escape(text)}</a>'


def _nav(*items: str) -> str:
    return f"<nav>{' '.join(items)}</nav>\n"


def _summary(ranking: Ranking, kind: str = "") -> str:
    lines = [element("p", sentence, kind) for sentence in overview.headline(ranking)]
    return "".join([*lines, *(element("p", note, "note") for note in overview.caveats(ranking))])


def _card(view: _View) -> str:
    bundled = builtin().get(view.ranking.board.benchmark)
    about = ". ".join(filter(None, [bundled.title if bundled else "", view.label]))
    heading = f"<h2>{_link(scope(view.ranking), f'{view.stem}.html')}</h2>"
    return f"<section>{heading}{element('p', about, 'note')}{_summary(view.ranking)}</section>\n"


def _ranking_page(view: _View, views: Sequence[_View], entries: Sequence[Entry], name: str) -> str:
    ranking = view.ranking
    choices = (
        element("b", one.label) if one is view else _link(one.label, f"{one.stem}.html")
        for one in views
    )
    parts = [_nav(_link(name, _INDEX)), element("h1", title(ranking)), _nav(*choices)]
    parts += [_summary(ranking, "lead"), figures.ranking_chart(ranking).html()]
    parts += map(table.html, ranking_tables(ranking, _address))
    parts.append(_nav(_link("CSV", f"{view.stem}.csv"), _link("LaTeX", f"{view.stem}.tex")))
    parts.append(figures.language_chart(ranking).html())
    ranked = {key_of(one.entry) for one in ranking.standings}
    rest = [_link(one.name, _address(one)) for one in entries if key_of(one) not in ranked]
    if rest and view is views[0]:
        parts += [element("h2", "Entries without this score"), _nav(*rest)]
    return page(title(ranking), parts)


def _entry_page(entry: Entry, main: _View, name: str) -> str:
    where = ", ".join(filter(None, [str(entry.board), languages_text(entry.languages)]))
    notes = table.for_readers(entry.notes)
    if not entry.verified:
        notes.insert(0, "Unverified: its predictions could not be checked against the gold.")
    parts = [_nav(_link(name, _INDEX), _link(str(entry.board), f"{main.stem}.html"))]
    parts += [element("h1", entry.name), element("p", where, "lead")]
    parts += [element("p", note, "note") for note in notes]
    parts += map(table.html, score_tables(entry))
    parts += ['<div class="cards">', *(one.html() for one in figures.entry_charts(entry)), "</div>"]
    parts += map(table.html, making_tables(entry))
    return page(f"{entry.name} on {where}", parts)
