"""The Submit and Rules pages, through AppTest."""

import re

import pytest

from mwebench.hosting.competition import Competition
from mwebench_dashboard.cli import TASK
from tests.dashboard import pages
from tests.dashboard.pages import control, pick, press, text
from tests.helpers import write
from tests.hosted import add_phase, add_team, corpus, edit, hosted_task, set_rules, shown, submit


@pytest.fixture
def visit(monkeypatch):
    def open_page(task, page, token=None):
        monkeypatch.setenv(TASK, str(task.resolve()))
        app = pages.visit(page)
        return pick(app, "Your team's token", token) if token else app

    return open_page


def attach(app, content):
    file = "mine.cupt", content.encode(), "text/plain"
    control(app, "Predictions").set_value(file)
    return app


def test_team_confirms_missing_languages_and_sees_its_history(visit):
    task = hosted_task(["AA", "BB"], hidden="false")
    app = visit(task, "submit", add_team(task, "a"))
    assert "no file is attached" in text(press(app, "Submit"))
    assert "none for BB" in text(press(attach(app, corpus("AA", "test")), "Submit"))
    assert shown(task) == {}
    page = text(press(app, "Send it without those languages"))
    assert "Accepted as submission 1." in page
    assert "4 left today" in page
    assert re.search(r"1\W+yes\W+50\.0\d?\W+closed\W+mine\.cupt\W+AA", page)


@pytest.mark.parametrize("has_next_phase", [False, True])
def test_file_sent_after_the_deadline_is_refused(visit, has_next_phase):
    task = hosted_task()
    app = attach(visit(task, "submit", add_team(task, "a")), corpus("AA", "test"))
    set_rules(task, -2)
    if has_next_phase:
        add_phase(task, "afterwards", "test", 0.5)
    assert "the evaluation phase closed at" in text(press(app, "Submit"))
    assert not Competition(task).submissions()


def test_no_page_shows_an_outdated_score_or_a_fault_in_the_gold(visit):
    token = add_team(task := hosted_task(hidden="false"), "a")
    submit(task, token, corpus("AA", "test"))
    pages = [("ranking",), ("submit", token)]
    assert all("100.0" in text(visit(task, *page)) for page in pages)
    write("task/AA/test.cupt", corpus("AA", "test", 1))
    for page in (text(visit(task, *page)) for page in pages):
        assert "corrected" in page
        assert "100.0" not in page
    edit("task/AA/test.cupt", "1:VID", "SECRET")
    for page in (text(visit(task, name)) for name in ("ranking", "submit", "rules")):
        assert "paused" in page
        assert not any(word in page for word in ("SECRET", "test.cupt"))


def test_rules(visit):
    task = add_phase(hosted_task(["AA", "BB"]), "later", "dev", 9)
    edit(task, "[host]", '[host]\ndescription = "Use * and <b>. See https://example.org/a?b&c."')
    edit(task, 'name = "toy"', 'name = "toy"\nmain_metric = "token"')
    write(task, re.sub("closes = .*", "closes = 2999-03-01T23:59:00-12:00", task.read_text()))
    app = visit(task, "rules")
    for fact in (
        "Use * and <b>.",
        "Closes 2999-03-01 23:59 UTC-12:00",
        "A new day starts at midnight UTC-12:00",
        "one zip that has a folder for each",
        "ranked by Token-based F1",
        "skips counts as 0",
        "once it opens",
    ):
        assert fact in text(app)
    assert any('href="https://example.org/a?b&amp;c"' in one.proto.body for one in app.get("html"))
    assert len(app.get("download_button")) == 1
