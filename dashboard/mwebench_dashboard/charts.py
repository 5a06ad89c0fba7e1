"""Charts, as Vega-Lite, in Okabe and Ito's colour-blind-safe palette. Values are shares."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"]
_ROW = 26

Rows = Sequence[Mapping[str, Any]]


def _draw(rows: Rows, height: int, **spec: Any) -> None:
    if rows:
        frame = pd.DataFrame(rows)
        shares = [name for name in ("value", "low", "high") if name in frame]
        frame[shares] = frame[shares].astype(float) * 100
        st.vega_lite_chart(
            frame,
            spec
            | {
                "autosize": {"type": "fit-x", "contains": "padding"},
                "height": height,
                "padding": {"left": 12, "right": 45, "bottom": 10},
            },
            width="stretch",
        )


def _names(field: str, **axis: Any) -> dict[str, Any]:
    settings = {
        "labelLimit": 330,
        "labelFontSize": 13,
        "labelOverlap": False,
        "labelFlush": False,
        **axis,
    }
    return {"field": field, "type": "nominal", "sort": None, "title": None, "axis": settings}


def _figure(field: str = "value", **more: Any) -> dict[str, Any]:
    return {"field": field, "type": "quantitative", **more}


def _series(order: Sequence[str], colours: Sequence[str] = _COLOURS) -> dict[str, Any]:
    scale = {"domain": list(order), "range": list(colours)}
    return {
        "field": "series",
        "type": "nominal",
        "scale": scale,
        "title": None,
        "legend": {"orient": "top"},
    }


def _ink() -> str:
    return "#FAFAFA" if st.context.theme.type == "dark" else "#31333F"


def intervals(rows: Rows, title: str) -> None:
    """Rows of name, value, low, high and series, which is Scored here or Reported."""
    kinds = ["Scored here", "Reported"]
    shape = {
        "field": "series",
        "type": "nominal",
        "scale": {"domain": kinds, "range": ["circle", "diamond"]},
        "title": None,
    }
    at = {"x": _figure(title=title, axis={"tickCount": 8})}
    label = {"x": _figure("end"), "text": _figure(format=".1f")}
    _draw(
        rows,
        _ROW * len(rows),
        transform=[{"calculate": "isValid(datum.high) ? datum.high : datum.value", "as": "end"}],
        encoding={"y": _names("name", grid=True)},
        layer=[
            {
                "mark": {"type": "point", "filled": True, "size": 110, "opacity": 1},
                "encoding": at | {"color": _series(kinds), "shape": shape},
            },
            {
                "mark": {"type": "rule", "strokeWidth": 2.5, "color": _COLOURS[0]},
                "encoding": {"x": _figure("low"), "x2": {"field": "high"}},
            },
            {
                "mark": {
                    "type": "text",
                    "align": "left",
                    "dx": 10,
                    "fontSize": 13,
                    "color": _ink(),
                },
                "encoding": label,
            },
        ],
    )


def heat_map(rows: Rows) -> None:
    """Rows of name, column and value."""
    scale = {"scheme": "viridis", "domain": [0, 100]}
    ink = {"condition": {"test": "datum.value > 62", "value": "black"}, "value": "white"}
    columns = _names("column", orient="top", labelAngle=0) | {"sort": "ascending"}
    _draw(
        rows,
        _ROW * len({row["name"] for row in rows}),
        encoding={"y": _names("name"), "x": columns},
        layer=[
            {"mark": "rect", "encoding": {"color": _figure(scale=scale, legend=None)}},
            {"mark": "text", "encoding": {"text": _figure(format=".1f"), "color": ink}},
        ],
    )


def bars(rows: Rows, title: str) -> None:
    """Rows of name, series and value: a group of bars for each name."""
    series = list(dict.fromkeys(row["series"] for row in rows))
    within = {"field": "series", "type": "nominal", "sort": series}
    text = {"type": "text", "align": "left", "dx": 4, "fontSize": 11, "color": _ink()}
    _draw(
        rows,
        len({row["name"] for row in rows}) * (13 * len(series) + 12),
        encoding={
            "y": _names("name"),
            "yOffset": within,
            "x": _figure(title=title, scale={"domain": [0, 100]}),
        },
        layer=[
            {"mark": "bar", "encoding": {"color": _series(series)}},
            {"mark": text, "encoding": {"text": _figure(format=".1f")}},
        ],
    )
