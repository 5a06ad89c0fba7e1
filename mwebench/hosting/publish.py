"""Publish the results, release the gold, and back up or restore a task's store."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from html import escape
from pathlib import Path

from mwebench.base import files
from mwebench.base.faults import listed, refusal
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import counted
from mwebench.render.formats import render
from mwebench.render.rankings import ranking_tables, rankings_document
from mwebench.results.database import transaction
from mwebench.results.drafts import draft
from mwebench.results.folders import slug
from mwebench.results.ranking import rank_entries
from mwebench.results.store import Store
from mwebench.stats.resampling import Resampling

_STYLE = (
    ":root{color-scheme:light dark}body{font:16px/1.5 system-ui;max-width:60rem;margin:2rem auto;"
    "padding:0 1rem}table{border-collapse:collapse}td,th{padding:.2rem .8rem;text-align:left;"
    "border-bottom:1px solid #8886}.figure{text-align:right}small{display:block}"
)


def publish(desk: Competition, out: Path) -> None:
    """A static site with each ended phase's ranking for each track and headline metric."""
    benchmark, sections = desk.benchmark, []
    for phase in (phase for phase in reversed(desk.rules.phases) if desk.now() >= phase.closes):
        entries = list(counted(desk, phase.name).values())
        for track in desk.rules.tracks:
            for metric in desk.task.metrics.headline:
                ranking = rank_entries(
                    desk.board(phase.name), desk.task, entries, metric, (), track
                )
                if not ranking.standings:
                    continue
                tables = [
                    one._replace(title=f"{one.title}, {track} track")
                    for one in ranking_tables(ranking)
                ]
                stem = slug(f"{phase.name}-{track}-{metric}")
                files.write(out / f"{stem}.csv", render(rankings_document([ranking]), "csv"))
                files.write(out / f"{stem}.tex", render(tables, "latex"))
                links = f'<p><a href="{stem}.csv">CSV</a> · <a href="{stem}.tex">LaTeX</a></p>'
                sections.append(render(tables, "html") + links)
    if not sections:
        raise refusal("no phase with submissions has ended", "Publish once one has.")
    title = escape(benchmark.title or benchmark.name)
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    files.write(
        out / "index.html",
        f"{head}<style>{_STYLE}</style><h1>{title}</h1>{''.join(sections)}</html>\n",
    )


def release(desk: Competition, overwrite: bool) -> list[str]:
    """Copy the gold and the submissions that count into the ordinary store, where all can be seen."""
    if running := [phase.name for phase in desk.rules.phases if desk.now() < phase.closes]:
        raise refusal(
            f"not every phase has ended ({listed(running)})",
            "Release the gold after the last phase.",
        )
    drafts = []
    for phase in desk.rules.phases:
        entries = counted(desk, phase.name)
        ours = {hashes.words for entry in entries.values() for hashes in entry.hashes.values()}
        there = Store().listing(desk.board(phase.name), ())
        if ours and any(ours.isdisjoint(h.words for h in one.hashes.values()) for one in there):
            cause = f"the store has another task called {desk.benchmark.name}"
            raise refusal(cause, "Remove its entries, or name another store with MWEBENCH_DB.")
        for number, entry in entries.items():
            whole = draft(
                entry.name, desk.evaluate(phase, desk.upload(number)), Resampling(), entry.system
            )
            drafts.append(whole._replace(entry=replace(whole.entry, board=entry.board)))
    return Store().save(drafts, overwrite, as_seed=False)


def copy_store(source: Path, target: Path, overwrite: bool) -> None:
    """SQLite's backup gives one consistent state, even while either file is in use."""
    if not source.is_file():
        raise refusal("there is no such store", "Check the path.", str(source))
    if target.exists() and (not overwrite or target.samefile(source)):
        raise refusal("the file exists", "Name another, or add --replace.", str(target))
    with transaction(source):
        pass
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            closing(sqlite3.connect(source, 120)) as old,
            closing(sqlite3.connect(target, 120)) as new,
        ):
            old.backup(new)
    except sqlite3.DatabaseError as error:
        raise refusal(
            f"it cannot be written ({error})", "Move it away first.", str(target)
        ) from error
