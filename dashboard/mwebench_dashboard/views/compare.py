"""Two systems: is the difference real, and where does it come from."""

from collections.abc import Sequence

import streamlit as st

from mwebench.analysis.mistakes import disagreements
from mwebench.base.faults import counted
from mwebench.base.languages import ALL
from mwebench.render import comparisons
from mwebench.render.formats import render
from mwebench.render.highlight import case, sentence_row
from mwebench.results.catalogue import key_of
from mwebench.results.entry import Entry
from mwebench.results.ranking import usual_languages
from mwebench.tasks.outcomes import Outcome
from mwebench_dashboard import address, choices, server, widgets


def opponent(of: Entry, entries: Sequence[Entry]) -> Entry:
    """One that later saves do not change: the best shipped entry, or else the first saved."""
    saved = {key: at for at, key in enumerate(server.catalogue().index(*of.board))}
    return min(
        (one for one in entries if one is not of),
        key=lambda one: (
            set(one.languages).isdisjoint(of.languages),
            saved[key_of(one)] if one.origin == "stored" else -1,
        ),
    )


def disagreement(sides: Sequence[Sequence[Outcome]]) -> str:
    rows = [sentence_row("Gold", one, "gold") for one in sides[0] if one.gold]
    for name, outcomes in zip("AB", sides, strict=True):
        marked = [sentence_row(name, one, "predicted") for one in outcomes if one.predicted]
        rows += marked or [sentence_row(f"{name}: nothing")]
    return case((sides[0] or sides[1])[0], "", rows)


st.title("Compare")
places = widgets.controls(3, 2, 3, 3, 2)
entries = choices.scored_entries(places, "a")
if len(entries) < 2:
    raise widgets.NothingToShow("This split has only one system. Score a file, and save another.")
usual = usual_languages(entries)
a = choices.entry(places[2], "A", entries, next(e for e in entries if sorted(e.languages) == usual))
pair = [key_of(a), key_of(choices.entry(places[3], "B", entries, opponent(a, entries)))]
metrics = a.task.metrics
first, second = (server.whole(key).scores[ALL] for key in pair)
shared = [
    name
    for name in sorted(first.keys() & second.keys(), key=metrics.order)
    if first[name].f1 is not None and not name.startswith("token:")
]
metric = choices.metric(places[4], metrics, shared, a.main_metric)
comparison = server.comparison(pair, [choices.labels(entries)[key] for key in pair], metric)

widgets.answer(comparisons.verdict(comparison, comparison.pairs[0]))
widgets.aside(
    f"A paired randomisation test over {metrics.unit}s, with {server.RESAMPLES:,} resamples.",
    *comparison.notes,
)
tables = [comparisons.systems_table(comparison), comparisons.pairs_table(comparison)]
widgets.table(tables[0])
widgets.table(tables[1], notes=False)
widgets.table(comparisons.slices_table(comparison))
widgets.downloads(
    lambda: render(comparisons.comparison_document(comparison), "csv"), lambda: tables
)

st.subheader("Where they disagree", anchor=False)
language = address.choose(st.container(width=240), "Language", "language", comparison.languages)
units = disagreements(*(server.outcomes(key, language) for key in pair))
widgets.aside(f"They differ on {counted(len(units), a.task.example)} (each system's first seed).")
if units:
    st.html("".join(map(disagreement, widgets.page_of(units, f"{a.task.example}s"))))
