"""Who is ahead, and by how much more than chance."""

import streamlit as st

from mwebench.render import figures, overview
from mwebench.render.formats import render
from mwebench.render.page import element
from mwebench.render.rankings import ranking_tables, rankings_document, title
from mwebench.results.ranking import rank_boards
from mwebench_dashboard import address, choices, server, widgets

st.title("Ranking")
catalogue = server.catalogue()
places = widgets.controls(3, 2, 2, 3, 2)
board = choices.board(places, catalogue.index())
entries = catalogue.listing(board, ())
metrics = entries[-1].task.metrics
options = [*metrics.fixed, *sorted(catalogue.categories(board))]
metric = choices.metric(places[2], metrics, options, entries[-1].main_metric)
codes = sorted({code for entry in entries for code in entry.languages})
languages = address.choose_several(places[3], "Languages", "lang", codes, "As ranked below")
tracks = sorted({entry.track for entry in entries if entry.track})
track = next(iter(address.choose_or_all(places[4], "Track", "track", tracks)), None)

rankings = rank_boards(catalogue, *board, metric, languages, track)
if not rankings or not rankings[0].standings:
    widgets.aside(*(note for ranking in rankings for note in ranking.notes))
    raise widgets.NothingToShow("No entry has this score. Try another metric, language or track.")
ranking = rankings[0]
widgets.answer(title(ranking))
st.html("".join(element("p", sentence, "lead") for sentence in overview.headline(ranking, 1)))
widgets.aside(*overview.caveats(ranking))
widgets.chart(figures.ranking_chart(ranking))
for found in ranking_tables(ranking, None if server.hosts_a_task() else choices.system_page):
    widgets.table(found)
widgets.downloads(
    lambda: render(rankings_document([ranking]), "csv"), lambda: ranking_tables(ranking)
)
widgets.chart(figures.language_chart(ranking))
