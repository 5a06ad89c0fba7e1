"""Feature extraction, against one pipeline call for each sentence and feature."""

import transformers
from sentence_transformers import SentenceTransformer

from mwebench.benchmarks.declaration import find_benchmark
from mwebench.tasks.idiomaticity.locating import locate
from mwebench_baselines.configs import FeaturesConfig
from mwebench_baselines.idiomaticity.extraction import extract
from mwebench_baselines.idiomaticity.models import Models
from tests.helpers import read_uses
from tests.speed.timing import call, heading, report

CONFIG = FeaturesConfig(
    sentiment="nlptown/bert-base-multilingual-uncased-sentiment", from_english="off"
)


def one_at_a_time(uses):
    fill = transformers.pipeline("fill-mask", CONFIG.masker)
    sentiment = transformers.pipeline("text-classification", CONFIG.sentiment, top_k=None)
    embedder = SentenceTransformer(CONFIG.embedder)
    for use in uses:
        found = locate(use.mwe, use.target)
        for start, end in (found[:2], found.parts[0], found.parts[-1]):
            fill(use.target[:start] + fill.tokenizer.mask_token + use.target[end:])
        sentiment(use.target)
        for other in (use.previous, use.next, use.mwe):
            embedder.encode([use.target, other], show_progress_bar=False)


def main(folder):
    heading("Features", "pipelines")
    uses = read_uses(find_benchmark("semeval-2022-zero-shot").part("dev", "EN").inputs.path)[::6]
    ours = call(lambda: extract(uses, CONFIG, Models("auto")), 1)
    baseline = call(lambda: one_at_a_time(uses), 1)
    report(f"{len(uses)} rows, loading included", ours, baseline)
    report(
        "The same again, from the cache",
        call(lambda: extract(uses, CONFIG, Models("auto")), 1),
        baseline,
    )
