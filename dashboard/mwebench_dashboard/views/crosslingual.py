"""What training on other languages gives: ours beside the thesis's."""

from collections.abc import Mapping

import streamlit as st

from mwebench.base.languages import ALL
from mwebench.render import charts
from mwebench.render.scores import mean_counts
from mwebench.results.catalogue import boards_of
from mwebench.results.entry import Board, Entry
from mwebench.stats.metrics import BY_CATEGORY
from mwebench.stats.scores import Score
from mwebench_dashboard import address, choices, server, training, widgets

RECOMMENDED = "linker"
ZERO_SHOT = "semeval-2022-zero-shot"


def bars(name: str, family: Mapping[str, Entry], language: str, metric: str) -> charts.Bars:
    scores = {at: one.scores.get(language, {}).get(metric, Score()) for at, one in family.items()}
    gold = mean_counts(next(iter(scores.values()))).get("gold")
    values = {regime: score.f1 for regime, score in scores.items() if score.f1 is not None}
    return charts.Bars(name, values, f"{gold:,} gold" if gold else "")


def show_family(name: str, family: Mapping[str, Entry], metric: str) -> None:
    metrics = next(iter(family.values())).task.metrics
    widgets.answer(name)
    widgets.aside(*(f"{regime}: {entry.name}" for regime, entry in family.items()))
    codes = sorted({code for entry in family.values() for code in entry.languages})
    # A total can stand beside the others only if it is over the same languages.
    whole = {at: entry for at, entry in family.items() if sorted(entry.languages) == codes}
    groups = [bars(code, family, code, metric) for code in codes]
    if whole and len(codes) > 1:
        groups.insert(0, bars("Average", whole, ALL, metric))
    if not (groups := [group for group in groups if group.values]):
        widgets.aside("It has no score on this metric.")
    widgets.chart(charts.bars(groups, f"{metrics.title(metric)} F1 (%) by language"))
    names = {key for entry in whole.values() for key in entry.scores.get(ALL, {})}
    groups = [
        bars(metrics.title(key), whole, ALL, key)
        for key in sorted(names)
        if key.startswith(BY_CATEGORY)
    ]
    widgets.chart(
        charts.bars([one for one in groups if one.values], "MWE-based F1 (%) by category")
    )


def regimes() -> None:
    # Where one model always serves all the languages, there are no regimes to compare.
    entries = (
        one for board in boards_of(catalogue.index()) for one in catalogue.listing(board, ())
    )
    boards = {
        one.board for one in entries if training.regime_of(one) and not one.task.mixes_languages
    }
    found = training.families(one for at in sorted(boards) for one in catalogue.listing(at, None))
    if not found:
        raise widgets.NothingToShow("No run here says which languages it was trained on.")
    names = sorted(found, key=lambda name: (not name.startswith(RECOMMENDED), -len(found[name])))
    thesis = next((name for name in names if name.startswith("Thesis")), names[-1])
    places = widgets.controls(4, 4, 2)
    first = address.choose(places[0], "System", "first", names)
    beside = address.choose(places[1], "Beside", "beside", names, default=thesis)
    entry = next(iter(found[first].values()))
    metrics = entry.task.metrics
    metric = choices.metric(places[2], metrics, metrics.headline, entry.main_metric)
    if entry.board != next(iter(found[beside].values())).board:
        widgets.aside("These are on different test sets: compare the patterns, not the figures.")
    for place, name in zip(st.columns(2, gap="large"), (first, beside), strict=True):
        with place:
            show_family(name, found[name], metric)


def grid() -> None:
    split = address.choose(st.container(width=240), "Our split", "ours", ["dev", "eval"])
    sides = {f"Ours, on {split}": (split, False), "The thesis's, on test": ("test", True)}
    for place, (heading, (name, reported)) in zip(
        st.columns(2, gap="large"), sides.items(), strict=True
    ):
        entries = catalogue.listing(Board(ZERO_SHOT, name), None)
        rows = training.grid_rows(one for one in entries if (one.origin == "reported") == reported)
        cells = {
            row: {
                "All" if code == ALL else code: scores[entry.main_metric].f1
                for code, scores in sorted(entry.scores.items())
            }
            for row, entry in rows.items()
        }
        with place:
            widgets.answer(heading)
            widgets.chart(charts.heat_map(cells, "Macro F1 (%) by test language"))
            widgets.aside("" if cells else "There is no such run here.")


st.title("Cross-lingual")
catalogue = server.catalogue()
widgets.aside(
    "Does training on other languages help? “The thesis” is Swaminathan (2023), Token-level "
    "Identification of Multiword Expressions using Pre-Trained Multilingual Language Models. "
    "Its figures are copied, not scored here."
)
st.subheader("Finding MWEs", anchor=False)
widgets.aside(*(f"{name}: {meaning}." for name, meaning in training.REGIMES.items()))
with widgets.showing_problems():
    regimes()
st.subheader("Idiomatic or literal", anchor=False)
widgets.aside(
    "SemEval-2022, zero-shot: no test expression occurs in training. A row is an encoder and its "
    "training data: English (en), Portuguese (pt), both, or English cut down to the size of the "
    "Portuguese (en_down). Galician (GL) has no training data, and is only in test, "
    "whose labels are not public."
)
grid()
