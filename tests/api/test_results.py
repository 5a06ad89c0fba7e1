"""Saving, ranking and listing mistakes from Python, and how each result is shown."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mwebench
from mwebench import InputError
from tests.helpers import write
from tests.toy import declare, entries, f1, marked


def tags(found):
    return [["B-VID", "I-VID", "O", "O"]] * found + [["O"] * 4] * (12 - found)


@pytest.fixture
def toy():
    options = {"benchmark": str(declare()), "split": "test"}
    mwebench.save(tags(6), "<b>half", track="open", **options)
    mwebench.save(tags(9), "most", **options)
    return options


def test_seeds_saved_from_python_and_the_command_line_join(toy, cli):
    for seed, found in zip(np.arange(2), (3, 6), strict=True):
        report = mwebench.save(tags(found), "mine", system_seed=seed, about={"rate": 0.1}, **toy)
        assert report.f1 == pytest.approx(f1(found))
    options = ["--save", "mine", "--system-seed", 2, "--about", "rate=0.1"]
    cli("score", write("p.cupt", marked(9, text="AA")), "--benchmark", toy["benchmark"], *options)
    assert entries(cli)["mine"]["f1"] == pytest.approx((f1(3) + f1(6) + f1(9)) / 3)


def test_saving_overwrites_only_when_told(toy, cli):
    with pytest.raises(InputError, match=r"replace=True.*system_seed="):
        mwebench.save(tags(1), "most", seed=1, **toy)
    assert entries(cli)["most"]["f1"] == pytest.approx(f1(9))
    mwebench.save([one[:2] for one in tags(1)], "most", replace=True, truncated=True, **toy)
    assert entries(cli)["most"]["f1"] == pytest.approx(f1(1))


def test_the_rows_of_a_ranking(toy):
    rows = [(row.rank, row.name, row.score.f1) for row in mwebench.rank(**toy)]
    assert rows == [(1, "most", pytest.approx(f1(9))), (2, "<b>half", pytest.approx(f1(6)))]
    assert [row.name for row in mwebench.rank(track="open", **toy)] == ["<b>half"]
    assert mwebench.rank(metric=["token", "unseen"], **toy)[-1].score.f1 == pytest.approx(f1(2, 8))


def test_errors_of_a_name_and_of_tags(toy):
    for given in ("most", tags(9)):
        found = mwebench.errors(given, **toy)
        assert [(one.kind, one.unit) for one in found] == [("missed", at) for at in (10, 11, 12)]
        assert found.totals["correct"] == 9
    assert len(mwebench.errors(tags(0), slice="seen", **toy)) == 4
    assert '<mark class="gold">AA9a</mark>' in found._repr_html_()


def test_a_system_with_no_categories_makes_no_category_mistakes(toy):
    plain = [[tag[0] for tag in one] for one in tags(12)]
    assert mwebench.errors(plain, **toy).totals["correct"] == 12
    assert mwebench.errors([*tags(1)[:1], *plain[1:]], **toy).totals["category"] == 11


def test_a_dataset_as_the_gold_stands_for_its_split(toy):
    test = mwebench.dataset(**toy)
    assert mwebench.save(tags(3), "few", gold=test) == mwebench.score(tags(3), **toy)
    assert mwebench.rank(**toy)[-1].name == "few"
    assert len(mwebench.errors("few", test)) == 9
    with pytest.raises(InputError, match="Leave out benchmark=, lang= and split="):
        mwebench.Scorer(test, split="train")
    with pytest.raises(InputError, match='Give benchmark="streusle"'):
        mwebench.Scorer("streusle")
    with pytest.raises(InputError, match="mapping from language"):
        mwebench.score(tags(3) * 2, mwebench.dataset(declare(("AA", "BB")), "AA,BB", "test"))


def test_a_long_list_of_errors_is_cut_only_for_display():
    found = mwebench.errors([[]] * 40, write("gold.cupt", marked(40, 40)))
    assert "10 more; .to_text() lists all" in repr(found)
    assert found._repr_html_().count("<section") == 30
    assert len(found.to_frame()) == found.to_text().count(": missed") == 40


@pytest.mark.parametrize("command", ["score", "compare", "results", "errors"])
def test_each_result_is_what_its_command_prints(toy, cli, command):
    path = write("p.cupt", marked(3, text="AA"))
    function, given = {
        "score": (mwebench.score, [path]),
        "compare": (mwebench.compare, ["<b>half", "most"]),
        "results": (mwebench.rank, []),
        "errors": (mwebench.errors, ["<b>half"]),
    }[command]
    result = function(*given, **toy)
    arguments = [command, *given, "--benchmark", toy["benchmark"], "--split", "test", "--format"]
    expected = pd.read_csv(io.StringIO(cli(*arguments, "csv").stdout))
    written = pd.read_csv(io.StringIO(result.to_frame().to_csv(index=False)))
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)
    assert result.to_text("json") == cli(*arguments, "json").stdout
    assert result.to_dict()
    assert r"\toprule" in result.to_text("latex")
    html = result._repr_html_()
    assert "<table" in html
    assert "<b>half" not in html
    assert "<html" not in html
    assert " --" not in html + repr(result) + result.to_text()
    assert "\x1b" not in repr(result)


def test_a_report_can_be_pickled(toy):
    report = mwebench.score(tags(3), **toy)
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize(
    "call",
    [
        lambda toy: mwebench.save(tags(1), None, **toy),
        lambda toy: mwebench.save("name", tags(1), **toy),
        lambda toy: mwebench.save(tags(1), "a", about="x=1", **toy),
        lambda toy: mwebench.save(tags(1), "a", system_seed="1", **toy),
        lambda toy: mwebench.save(tags(1), "a", system_seed=-1, **toy),
        lambda toy: mwebench.save(tags(1), "a", track=1, **toy),
        lambda toy: mwebench.save(tags(1), "most", replace="no", **toy),
        lambda toy: mwebench.save(tags(1), "a"),
        lambda toy: mwebench.rank(3),
        lambda toy: mwebench.rank("parseme"),
        lambda toy: mwebench.rank(toy["benchmark"], split="dev"),
        lambda toy: mwebench.rank(metric="f2", **toy),
        lambda toy: mwebench.rank(**toy).to_text("pdf"),
        lambda toy: mwebench.errors("nobody", **toy),
        lambda toy: mwebench.errors(None, **toy),
        lambda toy: mwebench.errors("most", kind="lost", **toy),
        lambda toy: mwebench.errors("most", lemma=3, **toy),
        lambda toy: mwebench.errors("most", system_seed=5, **toy),
        lambda toy: mwebench.score(tags(1), truncated="yes", **toy),
    ],
)
def test_a_wrong_argument_is_refused_in_pythons_terms(toy, call):
    with pytest.raises(InputError) as refused:
        call(toy)
    assert all(fault.remedy for fault in refused.value.faults)
    assert " --" not in str(refused.value)
    assert "`mwebench" not in str(refused.value)
    assert len(mwebench.rank(mine=True)) == 2


def test_pandas_is_needed_only_for_a_frame(toy):
    program = f"""
import sys, mwebench
sys.modules["pandas"] = None
options = {toy!r}
report = mwebench.score([one.tags for one in mwebench.dataset(**options)], **options)
assert report.f1 == 1 and report._repr_html_() and mwebench.rank(**options)._repr_html_()
report.to_frame()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "InputError: to_frame() needs pandas" in done.stderr
    assert '".[pandas]"' in done.stderr
