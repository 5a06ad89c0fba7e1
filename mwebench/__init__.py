"""Score multiword expression systems as the PARSEME and SemEval shared tasks do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwebench._version import __version__

if TYPE_CHECKING:
    from mwebench.comparison import compare
    from mwebench.faults import InputError
    from mwebench.identification.corpus import MWE
    from mwebench.report import Report, Score
    from mwebench.scoring import Scorer, score

__all__ = ["MWE", "InputError", "Report", "Score", "Scorer", "__version__", "compare", "score"]

# Imports decide how fast a small file scores, so each name is loaded when first used.
_MODULES = {
    "InputError": "faults",
    "MWE": "identification.corpus",
    "Report": "report",
    "Score": "report",
    "Scorer": "scoring",
    "compare": "comparison",
    "score": "scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'mwebench' has no attribute {name!r}")
    return getattr(import_module(f"mwebench.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
