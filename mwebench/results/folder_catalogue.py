"""A folder of exported entries as a catalogue, beside the published figures."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mwebench.base.faults import refusal
from mwebench.results.catalogue import Catalogue, Key, key_of
from mwebench.results.folders import entry_folders
from mwebench.results.saved_golds import SavedGolds
from mwebench.results.store import Store
from mwebench.results.verifying import read_checked


@contextmanager
def checked_catalogue(root: Path, golds: SavedGolds) -> Iterator[tuple[Catalogue, list[str]]]:
    """The catalogue, in a store of its own, and the names of its entries that are unverified."""
    places: dict[Key, Path] = {}
    drafts = []
    for folder in entry_folders(root):
        drafts.append(read_checked(folder, golds))
        if (first := places.setdefault(key_of(drafts[-1].entry), folder)) != folder:
            cause = f"its entry has the name, benchmark and split of the one in {first}"
            raise refusal(cause, "Remove one, or export it under another name.", str(folder))
    if not drafts:
        remedy = "Give what `mwebench results export` wrote."
        raise refusal("there is no entry.json in it", remedy, str(root))
    with tempfile.TemporaryDirectory() as scratch:
        store = Store(Path(scratch) / "entries.sqlite")
        store.save(drafts, False, as_seed=False)
        unverified = [entry.name for entry, _ in drafts if not entry.verified]
        yield Catalogue(store, shipped=None, figures=True), unverified
