"""Open a page with AppTest, and read what it sends to a browser."""

import html
import re
from urllib.parse import parse_qs

from streamlit.testing.v1 import AppTest

from tests.helpers import ROOT

APP = ROOT / "dashboard" / "mwebench_dashboard" / "app.py"


def visit(page, **query):
    """A page as a link opens it. With `page` None, the first one."""
    app = AppTest.from_file(str(APP), default_timeout=60)
    if page:
        app.run().switch_page(f"views/{page}.py").run()
    app.query_params.clear()
    app.query_params.update(query)
    return ran(app)


def ran(app):
    app.run()
    assert not app.exception
    return app


def markup(app):
    return [*(one.proto.body for one in app.get("html")), *(one.value for one in app.markdown)]


def text(app):
    """The words that a visitor reads. Cells end in `|`, and rows in a line break."""
    shown = re.sub(r"(?s)<(style|script)>.*?</\1>", "", "\n".join(markup(app)))
    shown = re.sub("</t[dh]>|</text>", "|", shown)
    others = [*app.title, *app.subheader, *app.info, *app.code, *app.metric]
    return html.unescape(re.sub("<[^>]*>", "", shown)) + "".join(f"\n{o.value}" for o in others)


def sent(app):
    """All that the page sends to a browser, seen or not."""
    elements = [element for element in app.main if not hasattr(element, "children")]
    return text(app) + "".join(str(element.proto) for element in elements)


def address(app):
    """The query that the browser's address ends up with."""
    return parse_qs(re.search(r'\.\.\.pairs\("(.*?)"\)', "".join(markup(app)))[1])


def control(app, label):
    kinds = (app.selectbox, app.multiselect, app.text_input, app.number_input, app.checkbox)
    controls = [one for kind in (*kinds, app.file_uploader, app.button) for one in kind]
    return next(one for one in controls if one.label == label)


def pick(app, label, value):
    control(app, label).set_value(value)
    return ran(app)


def give(app, label, *paths):
    files = [(path.name, path.read_bytes(), "text/plain") for path in paths]
    return pick(app, label, files if label == "Seen data" else files[0])


def press(app, label):
    control(app, label).click()
    return ran(app)
