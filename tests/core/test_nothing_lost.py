"""A command removes or overwrites only what mwebench wrote and the user named."""

import os
import stat
from pathlib import Path

import pytest

from tests.helpers import write
from tests.toy import (
    answers,
    attempt,
    declare,
    entries,
    export,
    f1,
    marked,
    rankings,
    save,
    uses,
)


def two_seeds(cli, *options):
    save(cli, "x", 3, "--system-seed", 0, *options)
    save(cli, "x", 6, "--system-seed", 1, *options)


def missed(cli, seed):
    return cli.json("errors", "x", "--system-seed", seed)["totals"]["missed"]


def test_replacing_a_seed_with_a_new_track_keeps_the_other_seeds(cli):
    two_seeds(cli)
    save(cli, "x", 9, "--system-seed", 2, "--track", "open", "--replace")
    entry = entries(cli)["x"]
    assert entry["f1"] == pytest.approx((f1(3) + f1(6) + f1(9)) / 3)
    assert entry["track"] == "open"
    assert [missed(cli, seed) for seed in range(3)] == [9, 6, 3]


def test_replacing_a_seed_with_a_new_description_keeps_the_other_seeds(cli):
    two_seeds(cli)
    files = [write("pred.cupt", marked(9)), "--gold", "gold.cupt"]
    attempt("score", *files, "--save", "x", "--system-seed", 2, "--about", "size=big", "--replace")
    assert [missed(cli, seed) for seed in range(2)] == [9, 6]


@pytest.mark.parametrize(
    ("option", "old", "new"),
    [("--track", "closed", "open"), ("--about", "encoder=base", "encoder=large")],
)
def test_replacing_a_seed_cannot_mislabel_the_others(cli, option, old, new):
    two_seeds(cli, option, old)
    before = entries(cli)
    save(cli, "x", 9, "--system-seed", 2, option, new, "--replace", status=1)
    assert entries(cli) == before


@pytest.mark.parametrize("revised", ["test", "train"])
def test_replacing_a_seed_on_revised_data_cannot_lose_the_others(cli, revised):
    options = ["--benchmark", declare(), "--save", "x", "--system-seed"]
    prediction = write("pred.cupt", marked(3, text="AA"))
    for seed in (0, 1):
        cli("score", prediction, *options, seed)
    write(f"task/AA/{revised}.cupt", marked(10, text="AA"))
    cli("score", prediction, *options, 2, "--replace", status=1)
    assert [missed(cli, seed) for seed in range(2)] == [9, 9]


def test_replacing_a_seed_of_one_language_keeps_the_other_language(cli):
    options = ["--benchmark", declare(["AA", "BB"]), "--save", "x", "--system-seed", 0]
    cli("score", "task/AA/test.cupt", *options)
    attempt("score", "task/BB/test.cupt", *options, "--track", "open", "--replace")
    assert entries(cli, "--lang", "AA")["x"]["f1"] == 1


def test_replacing_one_language_keeps_the_others(cli):
    options = ["--benchmark", declare(["AA", "BB"]), "--save", "x"]
    cli("score", "task/AA/test.cupt", *options)
    cli("score", "task/BB/test.cupt", *options)
    told = cli("score", "task/BB/test.cupt", *options, "--system-seed", 1).stderr
    assert "AA with seed 0; BB with seed 0 and 1" in told
    assert "no seed 1 for AA" in cli("results", "export", "x", "x.zip", "--system-seed", 1).stderr
    again = ["score", write("pred.cupt", marked(3, text="BB")), *options, "--replace"]
    cli(*again, "--track", "open")
    assert entries(cli, "--lang", "AA")["x"]["f1"] == 1
    assert entries(cli, "--lang", "BB")["x"]["f1"] == pytest.approx(f1(3))
    assert "Already saved" in cli(*again).stderr
    assert "AA seed 0" in cli(*again, "--track", "closed", status=1).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["--lang", "AA", "table", "x"],
        ["--metric", "token", "table", "x"],
        ["--format", "latex", "table", "x"],
        ["--track", "open", "remove", "x"],
        ["export", "x", "--system-seed", 0],
    ],
)
def test_an_option_that_would_be_ignored_is_refused(cli, command):
    save(cli, "x", 3)
    cli("results", *command, status=2)
    assert "x" in entries(cli)


def test_export_keeps_the_users_files_and_folders(cli):
    save(cli, "x", 3)
    folder = export(cli, "x")
    mine = [write(folder / name, "mine") for name in ("README.md", "logs/1/train.log", ".notes")]
    mine[0].chmod(0o600)
    (folder / "data").symlink_to(write("corpus/a.txt", "mine").parent.resolve())
    (folder / "paper.tex").symlink_to(write("paper.tex", "mine").resolve())
    save(cli, "x", 12, "--replace")
    cli("results", "export", "x", "exported", "--replace")
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert stat.S_IMODE(mine[0].stat().st_mode) == 0o600
    assert (folder / "data").is_symlink()
    assert (folder / "paper.tex").is_symlink()
    assert "12/12/12" in (folder / "scores.tsv").read_text()


def test_export_into_a_linked_folder_keeps_the_link(cli):
    save(cli, "x", 3)
    folder = export(cli, "x")
    folder.symlink_to(folder.rename("elsewhere").resolve())
    save(cli, "x", 12, "--replace")
    cli("results", "export", "x", "exported", "--replace")
    assert folder.is_symlink()
    assert "12/12/12" in Path("elsewhere/scores.tsv").read_text()


@pytest.fixture(params=["convert", "export"])
def write_cupt(cli, request):
    """Has a command write a .cupt file with one MWE, a VID, to a path."""
    if request.param == "convert":
        return lambda path: cli("convert", write("in.tags", "a\tB-VID\nb\tI-VID\n"), "-o", path)
    save(cli, "x", 1)
    return lambda path: cli("results", "export", "x", path, "--replace")


@pytest.mark.parametrize("exists", [True, False], ids=["to a file", "dangling"])
def test_output_goes_through_a_symlink(write_cupt, exists):
    target, link = Path("target.cupt"), Path("link.cupt")
    if exists:
        write(target, "old")
    link.symlink_to(target)
    write_cupt(link)
    assert link.is_symlink()
    assert "1:VID" in target.read_text()


@pytest.mark.parametrize("mode", [0o600, 0o664], ids=oct)
def test_output_keeps_its_mode(write_cupt, mode):
    path = write("out.cupt", "old")
    path.chmod(mode)
    write_cupt(path)
    assert "1:VID" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_output_goes_into_a_pipe(cli):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:  # noqa: PTH123
        cli("convert", write("in.cupt", marked(1, 1)), "-o", "pipe")
        assert Path("pipe").is_fifo()
        assert reader.read() == b"w0a\tB-VID\nw0b\tI-VID\nw0c\tO\nw0d\tO\n\n"


@pytest.fixture
def classifier(cli):
    """A perfect entry, and a gold with its IDs but other text and the opposite labels."""
    labels = [0, 1] * 6
    gold = write("gold.csv", uses(labels))
    cli("score", write("pred.csv", answers(labels)), "--gold", gold, "--save", "x")
    return write("other.csv", uses([1, 0] * 6, "hot potato"))


def test_rescoring_on_other_text_with_the_same_ids_is_refused(cli, classifier):
    cli.refused("results", "rescore", "x", "--gold", classifier)
    assert entries(cli)["x"]["f1"] == 1


def test_rescoring_all_entries_leaves_those_on_other_text(cli, classifier):
    attempt("results", "rescore", "--gold", classifier)
    assert entries(cli)["x"]["f1"] == 1


def test_rescoring_on_corrected_labels_still_works(cli, classifier):
    cli("results", "rescore", "x", "--gold", write("corrected.csv", uses([1, 0] * 6)))
    assert entries(cli)["x"]["f1"] == 0


def test_one_name_on_two_texts_with_the_same_ids_makes_two_entries(cli, classifier):
    cli("score", "pred.csv", "--gold", classifier, "--save", "x", "--replace")
    found = [[entry["f1"] for entry in ranking["entries"]] for ranking in rankings(cli)]
    assert sorted(found) == [[0], [1]]
