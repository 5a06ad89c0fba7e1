"""Small files whose scores can be worked out by hand, and ways to read what a command did."""

import shutil
from pathlib import Path

from click.testing import CliRunner

from mwebench.cli.main import cli as group
from tests.helpers import cupt, write


def marked(found, size=12, text="w", wrong=0, category="VID"):
    """Sentences of four words. The first `found` have the MWE 1-2; the last `wrong` have 3-4.

    No two sentences share a word. With `marked(size)` as the gold, F1 is `f1(found, ...)`.
    """
    return cupt(
        (
            [f"{text}{at}{letter}" for letter in "abcd"],
            [([1, 2], category)] * (at < found) + [([3, 4], category)] * (at >= size - wrong),
        )
        for at in range(size)
    )


def f1(found, size=12, wrong=0):
    return 2 * found / (found + wrong + size)


def with_column(text, column, change):
    """A .cupt text in which `change` has been applied to each cell of one column."""
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        if len(row) > 1:
            row[column] = change(row[column])
    return "\n".join("\t".join(row) for row in rows)


def uses(labels, text="cold feet"):
    """A gold CSV with the IDs 1, 2, ... and an expression for each row."""
    rows = (
        f"{at},EN,{text} {at},She had {text} {at} again.,{label}\n"
        for at, label in enumerate(labels, 1)
    )
    return "ID,Language,MWE,Target,Label\n" + "".join(rows)


def answers(labels):
    return "ID,Label\n" + "".join(f"{at},{label}\n" for at, label in enumerate(labels, 1))


def install(home, language, **splits):
    """Toy files as one language of parseme-2.0, which declares no sizes."""
    for split, text in splits.items():
        write(home / "data/parseme/2.0" / language / f"{split}.cupt", text)


def declare(languages=("AA",), more=""):
    """A declared benchmark whose test gold is `marked(12)`, the first four MWEs being seen."""
    for language in languages:
        write(f"task/{language}/train.cupt", marked(4, 4, text=language))
        write(f"task/{language}/test.cupt", marked(12, text=language))
    return write(
        "task/toy.toml",
        f"""name = "toy"
task = "identification"
languages = {list(languages)}
{more}
[splits.train]
gold = "{{lang}}/train.cupt"
[splits.test]
gold = "{{lang}}/test.cupt"
seen = ["train"]
""",
    )


def save(cli, name, found, *options, status=0):
    """Store `marked(found)`, scored against `marked(12)` as a gold of one's own."""
    files = [write("pred.cupt", marked(found)), "--gold", write("gold.cupt", marked(12))]
    return cli("score", *files, "--save", name, *options, status=status)


def export(cli, name):
    """The folder of the exported entry."""
    shutil.rmtree("exported", ignore_errors=True)
    cli("results", "export", name, "exported")
    (about,) = Path("exported").rglob("entry.json")
    return about.parent


def rankings(cli, *options):
    return cli.json("results", "--mine", *options)["rankings"]


def entries(cli, *options):
    """The stored entries by name."""
    return {one["name"]: one for ranking in rankings(cli, *options) for one in ranking["entries"]}


def attempt(*arguments, stdin=None):
    """Run a command that may either work or refuse, but must not crash."""
    result = CliRunner().invoke(group, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0 or "Error" in result.stderr, result.output
    return result
