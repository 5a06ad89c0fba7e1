"""Check that a file is the benchmark file that it is taken for."""

import hashlib
from pathlib import Path

from mwebench.benchmarks.declaration import DataFile
from mwebench.faults import counted, refusal, refuse_any
from mwebench.home import tell
from mwebench.identification.gold import Gold
from mwebench.identification.scan import read_cupt
from mwebench.idiomaticity.submission import ids_hash
from mwebench.idiomaticity.uses import read_gold, read_uses
from mwebench.metrics import IDENTIFICATION


def check(file: DataFile, path: Path, downloaded: bool = False) -> None:
    """Refuse a file that does not parse or has not the official size, IDs or pinned hash."""
    benchmark, split, language = file.part
    with path.open("rb") as stream:
        actual = hashlib.file_digest(stream, "sha256").hexdigest()
    if actual == (known := benchmark.sha256.get(file.relative)):
        return
    remedy = "Use the official file."
    if known and benchmark.pinned and downloaded:
        raise refusal("its SHA-256 is not the official file's", remedy, str(path))
    is_gold = file.pattern == split.gold
    if benchmark.task is IDENTIFICATION:
        corpus = read_cupt(path)
        refuse_any(corpus.faults)
        if is_gold:
            Gold(corpus, partial=split.seen is None)
        size, official, unit = len(corpus), split.sizes.get(language), "sentence"
    else:
        uses = read_gold(path) if is_gold else read_uses(path)
        if split.ids and ids_hash(use.id for use in uses) != split.ids:
            raise refusal(f"its IDs are not those of the {split.name} split", remedy, str(path))
        size, official, unit = len(uses), sum(split.sizes.values()), "row"
    if official and size != official:
        cause = f"it has {counted(size, unit)} where the official file has {official:,}"
        raise refusal(cause, remedy, str(path))
    if known:
        tell(
            f"{benchmark.name} {file.relative} is another revision; signatures show which is used."
        )
