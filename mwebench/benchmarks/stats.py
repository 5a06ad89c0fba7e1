"""What is on this machine, and what the splits hold."""

from collections import Counter
from collections.abc import Iterable

from mwebench.benchmarks.declaration import Benchmark, Part, builtin
from mwebench.identification.gold import Gold
from mwebench.identification.scan import read_cupt
from mwebench.identification.seen import Seen
from mwebench.idiomaticity.uses import read_gold, read_uses
from mwebench.metrics import IDENTIFICATION
from mwebench.render.table import Cell, Percent, Table


def is_here(part: Part) -> bool:
    return any(file.path.is_file() for file in part.files)


def inventory() -> Table:
    rows: list[list[Cell]] = []
    for benchmark in builtin().values():
        here: dict[str, list[str]] = {}
        for part in filter(is_here, benchmark.parts()):
            labelled = "" if part.gold.path.is_file() else " (no gold)"
            here.setdefault(part.language, []).append(part.split.name + labelled)
        rows += [[benchmark.name, language, ", ".join(splits)] for language, splits in here.items()]
        if absent := [language for language in benchmark.languages if language not in here]:
            rows.append([benchmark.name, " ".join(absent), "none"])
    return Table("Benchmarks", ["Benchmark", "Languages", "Splits on this machine"], rows)


def statistics(benchmark: Benchmark, parts: Iterable[Part]) -> Table:
    """The sizes of the parts that are on this machine."""
    if benchmark.task is IDENTIFICATION:
        columns, row = (
            ["Sentences", "Words", "MWEs", "% gappy", "% unseen", "Categories"],
            _cupt_row,
        )
    else:
        columns, row = ["Rows", "Expressions", "% idiomatic"], _sheet_row
    rows = [[part.language, part.split.name, *row(part)] for part in parts if is_here(part)]
    return Table(benchmark.name, ["Language", "Split", *columns], rows)


def _cupt_row(part: Part) -> list[Cell]:
    corpus = read_cupt(next(file.path for file in reversed(part.files) if file.path.is_file()))
    sizes: list[Cell] = [len(corpus), len(corpus.words.ids)]
    if corpus.is_blind:
        return [*sizes, None, None, None, None]
    paths = [other.gold.path for other in part.seen]
    seen = Seen.of(map(read_cupt, paths)) if paths and all(p.is_file() for p in paths) else None
    labels = Gold(corpus, seen, partial=True).side.labels
    mwes = corpus.mwes
    shares = [
        Percent(float(labels[name].mean())) if name in labels and len(mwes) else None
        for name in ("continuity", "seen")
    ]
    categories = Counter(mwes.categories[at] for at in mwes.category.tolist()).most_common()
    return [*sizes, len(mwes), *shares, ", ".join(f"{name} {n}" for name, n in categories)]


def _sheet_row(part: Part) -> list[Cell]:
    labelled = part.gold.path.is_file()
    uses = read_gold(part.gold.path) if labelled else read_uses(part.files[0].path)
    uses = [use for use in uses if use.language == part.language]
    idiomatic = sum(use.label == 0 for use in uses) / max(len(uses), 1)
    return [len(uses), len({use.mwe for use in uses}), Percent(idiomatic) if labelled else None]
