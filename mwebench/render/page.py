"""The one HTML page and its style. A page needs no script and no other file."""

from collections.abc import Iterable
from html import escape

STYLE = """
.mwebench h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
.mwebench :is(h1, h2, p, nav) { overflow-wrap: anywhere; }
.mwebench .note { font-size: .87rem; opacity: .8; margin: .3rem 0; max-width: 50rem; }
.mwebench .lead { font-size: 1.1rem; max-width: 46rem; }
.mwebench .chart { margin: 1.2rem 0; }
.mwebench .scroll { overflow-x: auto; scrollbar-width: thin; }
/* A shadow shows where a table goes on beyond the screen. */
.mwebench .scroll { animation: mwebench-more linear both; animation-timeline: scroll(self x); }
@keyframes mwebench-more { 0%, 95% { box-shadow: inset -14px 0 10px -10px #888; } }
.mwebench table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; }
.mwebench :is(td, th) {
  padding: .3rem .5rem; text-align: start; vertical-align: baseline; white-space: nowrap;
  border-bottom: 1px solid #8884;
}
.mwebench :is(td, th).figure { text-align: end; }
.mwebench td.long { white-space: normal; overflow-wrap: anywhere; min-width: 9rem; }
.mwebench td.longer { white-space: normal; overflow-wrap: anywhere; min-width: 13rem; }
.mwebench thead th, .mwebench tr:has(+ .rule) td { border-bottom: 2px solid #888; }
.mwebench tr.bold { font-weight: 600; }
"""
"""All within the class `mwebench`, so that a notebook or another site's page can hold it."""

_PAGE_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 0 auto; padding: 1rem; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: .8rem 0; }
a { color: #0063a0; }
nav { display: flex; flex-wrap: wrap; gap: .1rem .9rem; margin: .3rem 0; }
.cards { display: grid; gap: 0 2.5rem; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); }
.cards p { margin: .3rem 0; }
@media (prefers-color-scheme: dark) { a { color: #7cc4f0; } }
"""


def element(tag: str, text: str, kind: str = "") -> str:
    """An element that holds some text, as text. `kind` is its class."""
    opening = f'{tag} class="{kind}"' if kind else tag
    return f"<{opening}>{escape(text)}</{tag}>\n"


def fragment(parts: Iterable[str], style: str = "") -> str:
    """Some HTML with its style, for a notebook or a Streamlit page."""
    return f'<style>{STYLE}{style}</style><div class="mwebench">{"".join(parts)}</div>'


def page(title: str, parts: Iterable[str], style: str = "") -> str:
    """A whole page around some HTML. `style` is added to the shared one."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'{element("title", title)}<link rel="icon" href="data:,">\n'
        f"<style>{_PAGE_STYLE}{STYLE}{style}</style>\n"
        f'<body class="mwebench">\n{"".join(parts)}</body>\n</html>\n'
    )
