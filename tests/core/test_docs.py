import runpy

from tests.helpers import ROOT


def test_results_page_is_that_of_the_submissions():
    script = runpy.run_path(str(ROOT / "docs" / "make_baseline_results.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8"), "Run `make docs`."
