"""Find and load a model: the ready English one, a folder, or the user's own for a language."""

import os
import re
from pathlib import Path

from mwebench import IDENTIFICATION
from mwebench.base.extras import needing
from mwebench.base.faults import listed, refusal, rewording
from mwebench.base.home import tell
from mwebench.base.languages import language_codes
from mwebench.benchmarks.declaration import builtin
from mwebench_baselines.running import model_folder
from mwebench_baselines.tagging.classifier import Classifier

with needing("baselines", "Tagging"):
    from mwebench_baselines.tagging.tagger import Tagger
    from mwebench_baselines.tagging.words import ENGLISH

READY = {ENGLISH: Path(__file__).parents[1] / "ready" / "en"}
# Of a user's models for one language, the best kind is taken. Any other kind ranks between these.
_RANKS = {"linker": 2, "lexicon": 0}
_NEEDS_NETWORK = "Its first use needs a network, to download the encoder."

Model = str | os.PathLike[str] | None


def load(model: Model = None, lang: str | None = None, device: str = "auto") -> Tagger | Classifier:
    """`model` is a folder or a language's code. With none, it is the model for `lang`, or English."""
    languages = language_codes(lang)
    if languages[1:]:
        raise refusal(f"a text has one language, not {listed(languages)}", "Give --lang once.")
    given = next(iter(languages), None)
    if model is None or _is_language(model):
        code = str(model or given or ENGLISH).upper()
        folder, given = READY.get(code) or _trained_for(code), given or code
    else:
        folder = Path(model).expanduser()
    with rewording(lambda remedy: _NEEDS_NETWORK if "--set" in remedy else remedy):
        system, about = model_folder.load(folder, device)
    known_as = model_folder.language_of(about, given)
    if about["task"] != IDENTIFICATION.name:
        return Classifier(system, known_as)
    return Tagger(system, known_as, given or known_as)


def load_tagger(model: Model = None, lang: str | None = None, device: str = "auto") -> Tagger:
    loaded = load(model, lang, device)
    if not isinstance(loaded, Tagger):
        cause = "this model says whether an expression is idiomatic, and finds no MWEs"
        raise refusal(cause, "Give it a CSV with `mwebench predict`.", str(model))
    return loaded


def _is_language(model: Model) -> bool:
    """`en` is the ready model wherever it is typed. Another code gives way to a folder."""
    if not (isinstance(model, str) and re.fullmatch("[A-Za-z]{2,3}", model)):
        return False
    return model.upper() in READY or not Path(model).is_dir()


def _trained_for(language: str) -> Path:
    """The newest of the best kind among the models that `run` left in the home."""
    found = [
        (_RANKS.get(system, 1), folder.stat().st_mtime, folder)
        for folder, system in model_folder.trained_on(language, IDENTIFICATION.name).items()
        if system != "most-frequent"
    ]
    if not found:
        remedy = f"Train one with `{_training_command(language)}`, or name its folder with --model."
        raise refusal(f"there is no model for {language} on this machine", remedy)
    *_, folder = max(found)
    tell(f"Using the model in {folder}")
    return folder


def _training_command(language: str) -> str:
    for benchmark in builtin().values():
        if benchmark.task == IDENTIFICATION.name and language in benchmark.languages:
            return f"mwebench run linker --benchmark {benchmark.name} --lang {language}"
    return f"mwebench run linker --train FILE --lang {language}"
