"""The hashes of a benchmark's gold as it is on this machine now, kept until its files change."""

import json
from contextlib import suppress

from mwebench._version import __version__
from mwebench.base import files
from mwebench.base.arrays import digest
from mwebench.base.faults import InputError
from mwebench.base.home import home
from mwebench.benchmarks.declaration import Part
from mwebench.data.loading import GoldLoader
from mwebench.tasks.gold import Hashes


def current_hashes(part: Part) -> Hashes | None:
    """None if the gold is not here, or cannot be read."""
    if not part.gold.path.is_file():
        return None
    paths = [file.path for one in (part, *part.seen) for file in one.files if file.path.is_file()]
    stamps = [(path, path.stat().st_size, path.stat().st_ctime_ns) for path in paths]
    key = digest(repr([__version__, str(part), stamps]).encode())
    cached = home() / "cache" / "gold" / f"{key}.json"
    with suppress(OSError, ValueError, TypeError):
        return Hashes(*json.loads(cached.read_bytes()))
    try:
        hashes = GoldLoader(download=False).gold(part).hashes
    except InputError:
        return None
    with suppress(OSError):
        files.write(cached, json.dumps(hashes))
    return hashes
