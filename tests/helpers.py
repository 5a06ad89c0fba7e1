import random
import sys
from pathlib import Path

import pytest

from mwebench import IDENTIFICATION, IDIOMATICITY
from mwebench.base.sources import Source

ROOT = Path(__file__).resolve().parents[1]
CASES = ROOT / "tests" / "cases"
SAMPLE = ROOT / "mwebench" / "sample"
DATA = ROOT.parent / "shared" / "data"
OUTPUTS = DATA / "system-outputs" / "parseme-1.2"
MWEBENCH = [sys.executable, "-m", "mwebench"]
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
GA_SYSTEMS = [
    "ERMI.closed",
    "MTLB-STRUCT.open",
    "MultiVitaminBooster.open",
    "Seen2Seen.closed",
    "Seen2Unseen.open",
    "TRAVIS-multi.open",
]
SAMPLE_GOLD = ["--gold", SAMPLE / "gold.cupt", "--train", SAMPLE / "train.cupt"]
AWKWARD_NAMES = ["=1+1", "[red]x", "a_b & 50%", "../x"]

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")


def ga_output(system):
    return OUTPUTS / system / "GA" / "test.system.cupt"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def cupt(sentences):
    """A file from (forms, [(word IDs, category)]) pairs, written without the package."""
    text = HEADER
    for forms, mwes in sentences:
        for at, form in enumerate(forms, 1):
            codes = [
                f"{number}:{category}" if at == min(words) else str(number)
                for number, (words, category) in enumerate(mwes, 1)
                if at in words
            ]
            text += (
                "\t".join([str(at), form, form.lower(), *"_" * 7, ";".join(codes) or "*"]) + "\n"
            )
        text += "\n"
    return text


def random_corpus(seed, size=30, words=0):
    """`words` seeds the text, so that corpora of different seeds annotate the same sentences."""
    text, rng = random.Random(words), random.Random(seed)
    sentences = []
    for _ in range(size):
        forms = text.choices(["a", "B", "b", "cé", "打", "x y"], k=text.randint(2, 6))
        mwes = [
            (
                sorted(rng.sample(range(1, len(forms) + 1), rng.randint(1, min(3, len(forms))))),
                rng.choice(["VID", "IRV"]),
            )
            for _ in range(rng.randint(0, 4))
        ]
        sentences.append((forms, mwes))
    return sentences


def toy_benchmark(folder, corpus, languages=("AA", "BB", "CC"), no_dev=()):
    """A declared benchmark whose files `corpus(language, split)` writes."""
    for language in languages:
        for split in ("train", "dev", "test"):
            if split != "dev" or language not in no_dev:
                write(f"{folder}/{language}/{split}.cupt", corpus(language, split))
    return write(
        f"{folder}/toy.toml",
        f"""name = "toy"
task = "identification"
languages = {list(languages)}
[splits.train]
gold = "{{lang}}/train.cupt"
[splits.dev]
gold = "{{lang}}/dev.cupt"
languages = {[code for code in languages if code not in no_dev]}
seen = ["train"]
[splits.test]
gold = "{{lang}}/test.cupt"
seen = ["train", "dev"]
""",
    )


def read_corpus(path):

    return IDENTIFICATION.read_dataset(Source.of(path))


def read_sentences(path, language=None):

    return IDENTIFICATION.read_dataset(Source.of(path), language).examples()


def read_uses(path):

    return IDIOMATICITY.read_dataset(Source.of(path)).examples()
