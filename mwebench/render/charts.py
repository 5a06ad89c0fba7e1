"""Charts as SVG, for the leaderboard, the static site and papers. Values are shares.

Across, everything is placed in percent of the width, and each name has a line of its own. So a
chart fills any width from a phone's up while its text keeps one size. Text and axes take the colour
of the page's text, and so follow its theme. The palette is Okabe and Ito's, for colour-blind readers.
"""

import math
from collections.abc import Mapping, Sequence
from html import escape
from textwrap import wrap
from typing import NamedTuple

from mwebench.base.faults import printable
from mwebench.render.table import percent, shown

_COLOURS = ("#2B8CC4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_NARROWEST = 340
_LINE = 16
_LETTERS = 48
"""As many as fit on a line of the narrowest chart."""
_HEAT_COLUMNS = 7


class Point(NamedTuple):
    """A `reported` figure is drawn hollow."""

    name: str
    value: float
    interval: tuple[float, float] | None = None
    reported: bool = False


class Bars(NamedTuple):
    """A bar for each series in `values`. `basis` says what they rest on, such as `12 in gold`."""

    name: str
    values: Mapping[str, float | None]
    basis: str = ""


class Chart:
    """A drawing that grows downwards: `y` is how far it has come. It is false while it is empty."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.y = 0
        self._shapes: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._shapes)

    def html(self) -> str:
        """For a page: one line with no Markdown in it, as wide as its place allows."""
        svg = self._svg('width="100%" style="display:block;max-width:46rem;overflow:visible"')
        return f'<div class="chart">{svg}</div>' if self else ""

    def svg(self) -> str:
        """For a file: black on white, with text of the right size for one column of a paper."""
        size = f'width="{_NARROWEST}" viewBox="0 0 {_NARROWEST} {self.y + 6}" color="#000"'
        return self._svg(size, '<rect width="100%" height="100%" fill="#fff"/>') + "\n"

    def _svg(self, size: str, ground: str = "") -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} height="{self.y + 6}" role="img" '
            f'aria-label="{_plain(self.title)}" font-family="Liberation Sans,Arial,sans-serif" '
            f'font-size="13" fill="currentColor">{ground}{"".join(self._shapes)}</svg>'
        )

    def add(self, tag: str, text: str = "", /, **attributes: object) -> None:
        pairs = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
        self._shapes.append(f"<{tag}{pairs}>{_plain(text)}</{tag}>")

    def label(self, text: str, beside: str = "", x: int = 0, **attributes: object) -> None:
        """Text on as many lines as it needs, with `beside` at the end of the last."""
        for line in wrap(printable(text), max(_LETTERS - len(beside) - 2, 12)) or [""]:
            self.y += _LINE
            self.add("text", line, x=x, y=self.y, **attributes)
        if beside:
            self.add("text", beside, x="100%", y=self.y, text_anchor="end")


def _plain(text: str) -> str:
    """Streamlit reads `:` and `$` as Markdown even within HTML."""
    return escape(printable(text)).replace(":", "&#58;").replace("$", "&#36;")


def _figure(value: float | None) -> str:
    return shown(percent(value), 1)


def _ticks(low: float, high: float) -> range:
    """Round percentages that span the shares from `low` to `high`, in at most six steps."""
    step = next(step for step in (1, 2, 5, 10, 20) if 100 * (high - low) <= 5 * step)
    first = min(math.floor(100 * low / step) * step, 100 - step)
    return range(first, max(math.ceil(100 * high / step) * step, first + step) + 1, step)


def intervals(points: Sequence[Point], title: str) -> Chart:
    """Each score with its interval, best first, and then the reported ones. `title` is the axis's."""
    chart = Chart(title)
    if not points:
        return chart
    ends = [end for point in points for end in (point.value, *(point.interval or ()))]
    ticks = _ticks(min(ends), max(ends))

    def at(share: float) -> str:
        return f"{4 + 92 * (100 * share - ticks[0]) / (ticks[-1] - ticks[0]):.2f}%"

    faint = {"stroke": "currentColor", "stroke_opacity": 0.25}
    is_reported = False
    for point in sorted(points, key=lambda point: (point.reported, -point.value)):
        if point.reported and not is_reported:
            chart.label("As published, not scored here", font_style="italic", opacity=0.75)
            is_reported = True
        chart.label(point.name, _figure(point.value))
        y, colour = chart.y + 11, _COLOURS[point.reported]
        chart.add("line", x1="4%", x2="96%", y1=y, y2=y, **faint)
        for x in (at(tick / 100) for tick in ticks):
            chart.add("line", x1=x, x2=x, y1=y - 3, y2=y + 3, **faint)
        if point.interval:
            low, high = map(at, point.interval)
            chart.add("line", x1=low, x2=high, y1=y, y2=y, stroke=colour, stroke_width=3)
        fill = "none" if point.reported else colour
        chart.add("circle", cx=at(point.value), cy=y, r=4, fill=fill, stroke=colour, stroke_width=2)
        chart.y += 19
    chart.y += 13
    for tick in ticks:
        chart.add("text", str(tick), x=at(tick / 100), y=chart.y, text_anchor="middle")
    chart.label(title, opacity=0.75)
    return chart


def heat_map(rows: Mapping[str, Mapping[str, float | None]], title: str) -> Chart:
    """`rows[name][column]`, in the order given. Many columns are drawn as several blocks."""
    chart = Chart(title)
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    if not columns:
        return chart
    chart.label(title, opacity=0.75)
    across = math.ceil(len(columns) / math.ceil(len(columns) / _HEAT_COLUMNS))
    width = 100 / across
    for start in range(0, len(columns), across):
        block = list(enumerate(columns[start : start + across]))
        centred = [{"x": f"{(at + 0.5) * width:.2f}%", "text_anchor": "middle"} for at, _ in block]
        chart.y += _LINE + 6
        for at, column in block:
            chart.add("text", column, y=chart.y, font_weight="bold", **centred[at])
        for name, row in rows.items():
            chart.label(name)
            for at, column in block:
                value = row.get(column)
                place = {"x": f"{at * width + 0.2:.2f}%", "width": f"{width - 0.4:.2f}%"}
                shade = 0 if value is None else round(0.06 + 0.74 * value, 3)
                chart.add(
                    "rect", y=chart.y + 5, height=20, fill=_COLOURS[0], fill_opacity=shade, **place
                )
                chart.add("text", _figure(value), y=chart.y + 20, **centred[at])
            chart.y += 26
    return chart


def bars(groups: Sequence[Bars], title: str) -> Chart:
    """Bars from 0 to 100, each with its figure, under their group's name and count."""
    chart = Chart(title)
    series = list(dict.fromkeys(name for group in groups for name in group.values))
    if not series:
        return chart
    colours = {name: _COLOURS[at % len(_COLOURS)] for at, name in enumerate(series)}
    chart.label(title, opacity=0.75)
    for name in series if len(series) > 1 else ():
        chart.add("rect", x=0, y=chart.y + 6, width=11, height=11, fill=colours[name])
        chart.label(name, x=16)
    for group in groups:
        chart.y += 5
        chart.label(group.name, group.basis)
        chart.y += 4
        for name, value in group.values.items():
            end = f"{88 * (value or 0):.2f}%"
            chart.add("rect", x=0, y=chart.y + 1, width=end, height=11, fill=colours[name])
            chart.add("text", _figure(value), x=end, dx=4, y=chart.y + 11, font_size=12)
            chart.y += 13
    return chart
