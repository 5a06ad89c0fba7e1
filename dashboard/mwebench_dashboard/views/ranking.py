"""Who is ahead, and by how much more than chance."""

import streamlit as st

from mwebench.base.languages import ALL
from mwebench.render.formats import render
from mwebench.render.rankings import rank_range, ranking_tables, rankings_document, title
from mwebench.render.table import percent, shown
from mwebench.results.catalogue import key_of
from mwebench.results.ranking import rank_boards
from mwebench_dashboard import charts, server, widgets

CHARTED, CHARTED_REPORTED = 20, 9

st.title("Ranking")
catalogue = server.catalogue()
places = st.columns([3, 2, 2, 3, 2])
board = widgets.choose_board(places, catalogue.index(), widgets.scored_keys())
entries = catalogue.listing(board, {"mwe", "macro"})
task = entries[0].task
metric = widgets.choose(
    places[2],
    "Metric",
    "metric",
    [*task.metrics.fixed, *sorted(catalogue.categories(board))],
    task.metrics.title,
    server.main_metric(board),
)
everywhere = sorted({code for entry in entries for code in entry.languages})
here = sorted({code for entry in entries if entry.origin != "reported" for code in entry.languages})
chosen = places[3].multiselect(
    "Languages",
    everywhere,
    key="lang",
    bind="query-params",
    placeholder="Those scored here" if here else "All",
)
tracks = [None, *sorted({entry.track for entry in entries if entry.track})]
track = widgets.choose(places[4], "Track", "track", tracks, lambda name: name or "All")

rankings = rank_boards(catalogue, *board, metric, chosen, track)
if not rankings or not rankings[0].standings:
    st.info("No entry has this score. Try another metric, language or track.")
    widgets.aside(*(note for ranking in rankings for note in ranking.notes))
    st.stop()
ranking = rankings[0]
ours = ranking.groups[0] if ranking.groups else []
best = (ours or ranking.reported)[0]
lead = f"{best.entry.name} leads with {shown(percent(best.score.f1), 1)}"
if best.score.interval:
    lead += (
        f" (95% interval {' to '.join(shown(percent(bound), 1) for bound in best.score.interval)})"
    )
if ours and ranking.reported:
    lead += f". The best reported figure is {shown(percent(ranking.reported[0].score.f1), 1)}"
widgets.answer(f"{lead}." if ours else f"{lead}, as reported; nothing here is scored on this.")
widgets.aside(title(ranking), *best.entry.notes)

charted = [*ours[:CHARTED], *ranking.reported[: CHARTED_REPORTED if ours else CHARTED]]
names = widgets.labels([key_of(one.entry) for one in charted])
charts.intervals(
    [
        {
            "name": f"{names[key_of(one.entry)]}" + (f"  #{rank_range(one)}" if one.rank else ""),
            "value": one.score.f1,
            "series": "Scored here" if one.rank else "Reported",
            **dict(zip(("low", "high"), one.score.interval or (None, None), strict=True)),
        }
        for one in charted
    ],
    "F1 (%) with its 95% interval; # is the range of ranks",
)
tables = ranking_tables(ranking)
for found in tables:
    widgets.answer(found.title)
    widgets.table(found)
widgets.downloads(lambda: render(rankings_document([ranking]), "csv"), tables)

cells = [
    {"name": names[key_of(one.entry)], "column": code, "value": scores[metric].f1}
    for one in charted
    for code, scores in one.entry.scores.items()
    if code != ALL and metric in scores and scores[metric].f1 is not None
]
if len({cell["column"] for cell in cells}) > 1:
    st.subheader("By language", anchor=False)
    charts.heat_map(cells)
