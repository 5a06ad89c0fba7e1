"""Tell from a .cupt file's contents which benchmark, language and split it is for."""

import itertools
import shlex
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from mwebench.benchmarks.declaration import Part
from mwebench.evaluation import Choice
from mwebench.faults import InputError, counted, listed, refusal
from mwebench.identification.corpus import Corpus
from mwebench.identification.scan import read_cupt
from mwebench.metrics import IDENTIFICATION
from mwebench.sources import Source

_OPENING_SENTENCES = 5


def allowed_parts(choice: Choice) -> list[Part]:
    """The parts that the user's options leave open."""
    if choice.benchmark and choice.split and choice.languages:
        return [choice.benchmark.part(choice.split, language) for language in choice.languages]
    parts = [
        part
        for benchmark in choice.benchmarks(IDENTIFICATION)
        for part in benchmark.parts()
        if (part.split.name == choice.split if choice.split else part.split.seen is not None)
        and (not choice.languages or part.language in choice.languages)
    ]
    if not parts:
        asked = " ".join([*choice.languages, choice.split or ""]).strip()
        raise refusal(f"no benchmark has {asked}", "`mwebench data list` shows what there is.")
    return parts


def candidates(prediction: Corpus, parts: Sequence[Part]) -> list[Part]:
    """The parts that a file may be for, the likeliest first. Their words then confirm it."""
    if len(parts) == 1:
        return list(parts)
    sized = [part for part in parts if part.split.sizes.get(part.language) == len(prediction)]
    ours = _opening(prediction, _OPENING_SENTENCES)
    if alike := [part for part in sized if _opens_with(part, ours)]:
        return alike
    # A file that lost a sentence may have another split's count, so openings come first.
    alike = [part for part in parts if _opens_with(part, ours)]
    folder = PurePath(prediction.name).parent.name.upper()
    named = [part for part in parts if part.language == folder]
    return alike or sized or (named if len(named) == 1 else [])


def unrecognised(prediction: Corpus, parts: Sequence[Part], verb: str) -> InputError:
    file = shlex.quote(prediction.name)
    remedy = f"For a corpus of your own, run `mwebench {verb} {file} --gold GOLD.cupt`."
    folder = PurePath(prediction.name).parent.name.upper()
    unsized = [part for part in parts if part.language not in part.split.sizes]
    guess = next((part for part in reversed(unsized) if part.language == folder), None)
    options = guess.options if guess else "--benchmark NAME --lang LANG --split SPLIT"
    remedy += f" For a benchmark, name it: `mwebench {verb} {file} {options}`."
    cause = (
        f"its {counted(len(prediction), 'sentence')} are not recognised: no official split has "
        "that many, and no file on this machine has these words"
    )
    if unsized:
        names = listed(dict.fromkeys(part.benchmark.name for part in unsized))
        cause += f" ({names} is recognised only once its files are here)"
    return refusal(cause, remedy, prediction.name)


def _opening(corpus: Corpus, sentences: int) -> set[str]:
    words = corpus.words
    bounds = words.starts[: sentences + 1].tolist()
    # Splitting off only the opening keeps this as quick for a large file as for a small one.
    forms = words.forms.data[: 1 << 16].split(b"\t", bounds[-1])[:-1]
    texts = (b" ".join(forms[a:b]) for a, b in itertools.pairwise(bounds))
    return {unicodedata.normalize("NFC", text.decode()) for text in texts}


def _opens_with(part: Part, ours: set[str]) -> bool:
    """Whether most of the first sentences are among those of the part's file here."""
    path = next((file.path for file in part.files if file.path.is_file()), None)
    if path is None:
        return False
    with path.open("rb") as stream:
        head = stream.read(1 << 15)
    try:
        opening = read_cupt(Source.from_bytes(str(path), head[: head.rfind(b"\n")]), also=())
    except InputError:
        return False
    return 2 * len(ours & _opening(opening, 2 * _OPENING_SENTENCES)) > min(len(ours), len(opening))
