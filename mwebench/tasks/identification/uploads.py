"""What PARSEME's validator demands of an upload, beyond what scoring needs."""

import re
from dataclasses import replace

import numpy as np

from mwebench.base.faults import Fault, counted, listed, quoted
from mwebench.base.home import tell
from mwebench.benchmarks.declaration import Benchmark
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.identification.corpus import Corpus, Mwes
from mwebench.tasks.identification.formats.scan import HEADER

METADATA = re.compile(rb"^#[ \t]*metadata[ \t]*=", re.MULTILINE)


def upload_faults(content: bytes, corpus: Corpus, benchmark: Benchmark | None) -> list[Fault]:
    """Why a .cupt file that mwebench can score would be rejected."""
    found: list[tuple[str, str, int | None]] = []
    if not HEADER.search(content.removeprefix(b"\xef\xbb\xbf")):
        found.append(("there is no `# global.columns` header", "Make it the first line.", 1))
    if comment := METADATA.search(content):
        line = content.count(b"\n", 0, comment.start()) + 1
        found.append(("it has `# metadata =` comments", "Remove them.", line))
    if len(blank := corpus.unannotated):
        cause = f'the MWE cell is "_" on {counted(len(blank), "word")}'
        found.append((cause, 'Write "*" for no MWE.', int(corpus.lines[blank[0]])))
    allowed, mwes = benchmark.categories if benchmark else (), corpus.mwes
    for name in mwes.used_categories():
        if name == UNLABELED or (allowed and name not in allowed):
            first = mwes.first[mwes.category == mwes.categories.index(name)]
            what = "no category" if name == UNLABELED else f"the unknown category {quoted(name)}"
            remedy = f"Give one of {listed(allowed, 10)}." if allowed else "Give each one."
            cause = f"{what} is on {counted(len(first), 'MWE')}"
            found.append((cause, remedy, int(corpus.lines[first[0]])))
    return [Fault(cause, remedy, corpus.name, line) for cause, remedy, line in found]


def in_official_categories(mwes: Mwes, benchmark: Benchmark | None) -> Mwes:
    """The MWEs with only categories that the benchmark declares, if it declares any.

    One that it has under another name is renamed. Any other becomes its first, with a note.
    """
    if not benchmark or not benchmark.categories:
        return mwes
    mwes, names = mwes.strong(), (UNLABELED, *benchmark.categories)
    places = {name.casefold(): at for at, name in enumerate(benchmark.categories, 1)}
    renamed = (benchmark.renamed_categories.get(name, name) for name in mwes.categories)
    category = np.array([places.get(name.casefold(), 0) for name in renamed])[mwes.category]
    if unknown := int((category == 0).sum()):
        tell(
            f"{benchmark.name} demands one of its own categories, so {names[1]} is written on "
            f"{counted(unknown, 'MWE')} with none. That changes only the scores by category."
        )
    return replace(mwes, category=category.clip(min=1), categories=names)
