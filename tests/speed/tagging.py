"""`tag` against a transformers pipeline, its first result, its memory and its score on raw text."""

import itertools
import json
import subprocess

import conllu

import mwebench
from tests.speed.timing import DATA, MWEBENCH, call, command, heading, report

ENCODER = "FacebookAI/roberta-base"


def texts(split):
    (path,) = (DATA / "streusle" / split).glob("*.conllulex")
    return [sentence.metadata["text"] for sentence in conllu.parse(path.read_text())]


def long_text(path, words):
    """The training sentences again and again. Each gets a new word, as real text has."""
    sentences, written = enumerate(itertools.cycle(texts("train"))), 0
    with path.open("w", encoding="utf-8") as out:
        while written < words:
            number, sentence = next(sentences)
            out.write(f"No{number} {sentence}\n")
            written += len(sentence.split()) + 1
    return path


def against_a_pipeline(runs=3):
    """Both are loaded and warm. The pipeline's head is untrained, which costs it nothing."""
    import torch
    import transformers

    sentences, tagger = texts("dev"), mwebench.load("en")
    tagger(sentences[:8])
    ours = call(lambda: tagger("\n".join(sentences), lines=True), runs)
    speed = f"{len(' '.join(sentences).split()) / ours:,.0f} words a second"
    for case, dtype, inputs in [
        ("STREUSLE dev; batches of 32", torch.float32, sentences),
        (
            "the pipeline sorted, in our precision",
            tagger.system.device.dtype,
            sorted(sentences, key=len),
        ),
    ]:
        pipeline = transformers.pipeline(
            "token-classification", ENCODER, dtype=dtype, batch_size=32
        )
        pipeline(inputs[:8])
        report(case, ours, call(lambda: pipeline(inputs), runs), speed)  # noqa: B023


def first_results(home, runs=3):
    (home / "one.txt").write_text("She made a decision and gave up.")
    report("tag, one sentence", command([*MWEBENCH, "tag", home / "one.txt"], runs)[0])
    (train,) = DATA.glob("semeval-2022/*/Data/train_one_shot.csv")
    rows = train.read_text(encoding="utf-8").splitlines(keepends=True)
    (home / "train.csv").write_text("".join([rows[0], *rows[2:]]), encoding="utf-8")
    (home / "one.csv").write_text("".join(rows[:2]), encoding="utf-8")
    files = ["--train", home / "train.csv", "--test", home / "one.csv", "--out", home / "span"]
    command([*MWEBENCH, "run", "span", *files], 1)
    seconds, _ = command([*MWEBENCH, "predict", home / "span", home / "one.csv"], runs)
    report("predict with span, one row", seconds)


def memory(home, model, sizes):
    for words in sizes:
        text = long_text(home / "long.txt", words)
        seconds, peak = command([*MWEBENCH, "tag", text, "--model", model, "--format", "jsonl"], 1)
        report(
            f"tag, {words:,} words, {getattr(model, 'name', model)}",
            seconds,
            None,
            f"{peak:.0f} MB",
        )


def raw_text_score(home, split):
    text, tagged = home / "raw.txt", home / "raw.jsonl"
    text.write_text("\n".join(texts(split)), encoding="utf-8")
    command([*MWEBENCH, "tag", text, "--lines", "-o", tagged], 1)
    gold = ["--benchmark", "streusle", "--split", split, "--format", "json"]
    (result,) = json.loads(subprocess.check_output([*MWEBENCH, "score", tagged, *gold]))["results"]
    print(f"MWE-based scores from the raw text of STREUSLE {split}: {result['scores']['mwe']}")


def main(home):
    heading("Tagging", "pipeline")
    first_results(home)
    command([*MWEBENCH, "run", "lexicon", "--benchmark", "streusle", "--out", home / "lexicon"], 1)
    memory(home, home / "lexicon", [100_000, 1_000_000])
    memory(home, "en", [30_000, 100_000])
    raw_text_score(home, "test")
    against_a_pipeline()
