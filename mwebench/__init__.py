"""Score multiword expression systems as the shared tasks do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwebench._version import __version__ as __version__

if TYPE_CHECKING:
    from mwebench.api.comparing import compare as compare
    from mwebench.api.scoring import Report as Report
    from mwebench.api.scoring import Scorer as Scorer
    from mwebench.api.scoring import score as score
    from mwebench.base.faults import InputError as InputError
    from mwebench.stats.scores import Score as Score
    from mwebench.tasks.identification.corpus import MWE as MWE
    from mwebench.tasks.identification.sentences import Sentence as Sentence
    from mwebench.tasks.identification.task import IDENTIFICATION as IDENTIFICATION
    from mwebench.tasks.idiomaticity.dataset import Use as Use
    from mwebench.tasks.idiomaticity.task import IDIOMATICITY as IDIOMATICITY

# Imports decide how fast a small file scores, so each name is loaded when first used.
_MODULES = {
    "IDENTIFICATION": "tasks.identification.task",
    "IDIOMATICITY": "tasks.idiomaticity.task",
    "InputError": "base.faults",
    "MWE": "tasks.identification.corpus",
    "Report": "api.scoring",
    "Score": "stats.scores",
    "Scorer": "api.scoring",
    "Sentence": "tasks.identification.sentences",
    "Use": "tasks.idiomaticity.dataset",
    "compare": "api.comparing",
    "score": "api.scoring",
}

if not TYPE_CHECKING:
    __all__ = [*_MODULES, "__version__"]

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'mwebench' has no attribute {name!r}")
        return getattr(import_module(f"mwebench.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
