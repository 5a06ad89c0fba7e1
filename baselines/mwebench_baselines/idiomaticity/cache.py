"""What a model gave for a text, kept on disk so that it is computed once.

Each batch of results is a file of its own, so any number of processes can share the cache.
"""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import digest
from mwebench.base.files import replacing
from mwebench.base.home import home
from mwebench_baselines.progress import progress
from mwebench_baselines.settings import model_key

_TEXTS_A_FILE = 1024


def cached(
    kind: str, model: str, texts: Sequence[str], compute: Callable[[list[str]], NDArray[Any]]
) -> NDArray[Any]:
    """A row for each text. `compute` gets those that are new, in batches of like length."""
    folder = home() / "cache" / f"{kind}-{digest(model_key(model).encode())}"
    keys = {text: hashlib.sha256(text.encode()).hexdigest()[:32] for text in texts}
    wanted = set(keys.values())
    rows: dict[str, Any] = {}
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as saved:
            if not wanted.isdisjoint(stored := saved["keys"].tolist()):
                rows.update(zip(stored, saved["rows"], strict=True))
    new = sorted((text for text, key in keys.items() if key not in rows), key=len)
    with progress(f"{kind.capitalize()} with {model}", len(new)) as advance:
        for start in range(0, len(new), _TEXTS_A_FILE):
            batch = new[start : start + _TEXTS_A_FILE]
            found, names = compute(batch), [keys[text] for text in batch]
            with replacing(folder / f"{uuid.uuid4().hex}.npz") as path, path.open("wb") as stream:
                np.savez_compressed(stream, keys=names, rows=found)
            rows.update(zip(names, found, strict=True))
            advance(len(batch))
    return np.array([rows[keys[text]] for text in texts])
