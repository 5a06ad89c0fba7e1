"""Score multiword expression systems as the shared tasks do."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwebench._version import __version__ as __version__

if TYPE_CHECKING:
    from mwebench.api.comparing import Comparison as Comparison
    from mwebench.api.comparing import compare as compare
    from mwebench.api.datasets import Examples as Examples
    from mwebench.api.datasets import dataset as dataset
    from mwebench.api.loading import load as load
    from mwebench.api.mistakes import Errors as Errors
    from mwebench.api.mistakes import errors as errors
    from mwebench.api.ranking import Ranking as Ranking
    from mwebench.api.ranking import rank as rank
    from mwebench.api.saving import save as save
    from mwebench.api.scoring import Report as Report
    from mwebench.api.scoring import Scorer as Scorer
    from mwebench.api.scoring import score as score
    from mwebench.api.trainer import compute_metrics as compute_metrics
    from mwebench.base.faults import InputError as InputError
    from mwebench.stats.scores import Score as Score
    from mwebench.tasks.identification.corpus import MWE as MWE
    from mwebench.tasks.identification.sentences import Sentence as Sentence
    from mwebench.tasks.identification.tagged import TaggedSentence as TaggedSentence
    from mwebench.tasks.identification.task import IDENTIFICATION as IDENTIFICATION
    from mwebench.tasks.idiomaticity.dataset import Use as Use
    from mwebench.tasks.idiomaticity.task import IDIOMATICITY as IDIOMATICITY

# Imports decide how fast a small file scores, so each name is loaded when first used.
_MODULES = {
    "Comparison": "api.comparing",
    "Errors": "api.mistakes",
    "Examples": "api.datasets",
    "IDENTIFICATION": "tasks.identification.task",
    "IDIOMATICITY": "tasks.idiomaticity.task",
    "InputError": "base.faults",
    "MWE": "tasks.identification.corpus",
    "Ranking": "api.ranking",
    "Report": "api.scoring",
    "Score": "stats.scores",
    "Scorer": "api.scoring",
    "Sentence": "tasks.identification.sentences",
    "TaggedSentence": "tasks.identification.tagged",
    "Use": "tasks.idiomaticity.dataset",
    "compare": "api.comparing",
    "compute_metrics": "api.trainer",
    "dataset": "api.datasets",
    "errors": "api.mistakes",
    "load": "api.loading",
    "rank": "api.ranking",
    "save": "api.saving",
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
