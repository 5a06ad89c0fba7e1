"""`mwebench.load`."""

import os
from pkgutil import resolve_name
from typing import Any

from mwebench.api import arguments


def load(
    model: str | os.PathLike[str] | None = None, *, lang: str | None = None, device: str = "auto"
) -> Any:
    """A trained system, to call on texts, lists of words or uses of expressions.

    `model` is a folder that `mwebench run` wrote, `"en"` for the ready English tagger, or the
    code of a language that you have trained a model for. `lang` is the language of the input.
    """
    with arguments.speaking_python():
        model = arguments.text("model", model, paths=True)
        # The core imports nothing of the systems, so they are found by name, as their commands are.
        load_model = resolve_name("mwebench_baselines.tagging.models:load")
        return load_model(model, arguments.text("lang", lang), arguments.text("device", device))
