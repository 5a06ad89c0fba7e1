"""Decide what each model is trained on, and what it predicts. Reads no data."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.languages import language_codes
from mwebench.benchmarks.declaration import Benchmark, builtin
from mwebench_baselines.running.datasets import REST, TENTH, DataRef
from mwebench_baselines.running.jobs import Job
from mwebench_baselines.running.request import REGIMES, Request


class _Data(NamedTuple):
    train: Sequence[DataRef]
    dev: Sequence[DataRef]
    target: DataRef


def plan(request: Request) -> list[Job]:
    """One job for each model that the request needs."""
    if request.settled_regime not in REGIMES:
        cause = f"there is no regime {quoted(request.settled_regime)}"
        raise refusal(cause, f"Give {listed(REGIMES)}.")
    if not 0 <= request.seed < 1 << 32:
        raise refusal(f"{request.seed} cannot be a seed", "Give a whole number from 0.")
    request.entry_name  # noqa: B018  A bad name or setting is refused before any training.
    benchmark = request.declaration
    models: dict[tuple[tuple[DataRef, ...], ...], list[DataRef]] = {}
    for train, dev, target in (
        _on_benchmark(request, benchmark) if benchmark else [_on_files(request)]
    ):
        if not train:
            cause = f"there is nothing to train on for {target}"
            raise refusal(cause, "Add languages with --regime all, or corpora with --extra.")
        models.setdefault((tuple(sorted(set(train))), tuple(dev)), []).append(target)
    system = (request.system, request.task, request.config, request.seed)
    return [
        Job(*system, train, dev, tuple(targets), (*targets, *_other_scored(request, targets)))
        for (train, dev), targets in models.items()
    ]


def targets_of(request: Request, benchmark: Benchmark) -> dict[str, DataRef]:
    """What is predicted for each language. One with no dev gets a tenth of its training data."""
    split = request.scored_split
    can_hold_out = split == "dev" and not request.task.mixes_languages
    if (split in benchmark.splits or not can_hold_out) and benchmark.split(split).seen is None:
        scored = listed(one.name for one in benchmark.scored_splits)
        raise refusal(f"a system is never scored on {split}", f"Give --split, one of {scored}.")
    targets = {}
    for code in map(benchmark.language, request.lang or benchmark.languages):
        is_there = split in benchmark.splits and code in benchmark.splits[split].languages
        if not is_there and can_hold_out and (own := seen_data(benchmark, split, [code])):
            targets[code] = own[0]._replace(portion=TENTH)
        elif is_there or request.lang:
            targets[code] = DataRef.of(benchmark.part(split, code))
    return targets


def _other_scored(request: Request, targets: Sequence[DataRef]) -> list[DataRef]:
    """The other scored splits, which extra corpora must not bring in either.

    DiMSUM's train holds STREUSLE's dev and test. Only splits that can always be downloaded
    count, so that a model does not depend on what a machine happens to have. One whose own
    file is given as an extra corpus is meant to be trained on.
    """
    benchmark = request.declaration
    if not (request.extra and benchmark and benchmark.pinned):
        return []
    languages = [target.language for target in targets]
    trained = seen_data(benchmark, request.scored_split, languages)
    parts = (part for part in benchmark.parts() if part.split.seen and part.split.published)
    given = {Path(ref.path).name for ref in _extras(request, None)}
    wanted = (part for part in parts if part.gold.path.name not in given)
    refs = [DataRef.of(part) for part in wanted if part.language in languages]
    return [ref for ref in refs if ref not in (*trained, *targets)]


def _on_benchmark(request: Request, benchmark: Benchmark) -> Iterator[_Data]:
    regime, split = request.settled_regime, request.scored_split
    if request.dev or request.test:
        raise refusal("--dev and --test go with --train", "With --benchmark, give --split.")
    if regime == "mono" and request.train_lang:
        raise refusal("mono trains on the scored language", "Leave out --train-lang or --regime.")
    pool = [benchmark.language(code) for code in request.train_lang] or benchmark.languages
    targets = targets_of(request, benchmark)
    for code, target in targets.items():
        hidden = code if regime == "heldout" else None
        languages = [code] if regime == "mono" else [one for one in pool if one != hidden]
        train = [
            ref._replace(portion=REST)
            if ref._replace(portion=TENTH) in targets.values() and not hidden
            else ref
            for ref in seen_data(benchmark, split, languages)
        ]
        train += _extras(request, hidden)
        if request.task.mixes_languages:
            trained = {ref.language for ref in train}
            parts = (part for part in benchmark.parts() if part.split.name == "dev")
            dev = [DataRef.of(part) for part in parts if part.language in trained]
        else:
            dev = [targets[one] for one in targets if one in languages]
            dev = dev if split == "dev" and not hidden else []
        yield _Data(train, dev, target)


def seen_data(benchmark: Benchmark, split: str, languages: Sequence[str]) -> list[DataRef]:
    """Exactly the splits that count as seen for `split`, or else for the first scored split."""
    if not benchmark.scored_splits:
        cause = f"{benchmark.name} does not say what to train on"
        raise refusal(cause, "Give a split its `seen` splits.", benchmark.path)
    seen = benchmark.splits.get(split, benchmark.scored_splits[0]).seen or ()
    parts = (part for part in benchmark.parts() if part.split.name in seen)
    return [DataRef.of(part) for part in parts if part.language in languages]


def _extras(request: Request, hidden: str | None) -> Iterator[DataRef]:
    """From `BENCHMARK`, `BENCHMARK:LANG,LANG`, `FILE` or `LANG=FILE`, less the hidden language."""
    for extra in request.extra:
        name, _, codes = extra.partition(":")
        if benchmark := builtin().get(name):
            if benchmark.task != request.task.name:
                raise refusal(f"{name} is not for {request.task.name}", "Leave it out of --extra.")
            languages = list(map(benchmark.language, language_codes(codes))) or benchmark.languages
            wanted = [code for code in languages if code != hidden]
            yield from seen_data(benchmark, request.scored_split, wanted)
            continue
        code, path = (
            ("", extra) if Path(extra).exists() or "=" not in extra else extra.split("=", 1)
        )
        language = "".join(language_codes(code)[:1])
        if hidden and not language:
            cause = f"heldout must know the language of {extra}"
            raise refusal(cause, f"Give it as `--extra LANG={extra}`.")
        if language != hidden:
            yield DataRef(language=language, path=str(Path(path).resolve()))


def _on_files(request: Request) -> _Data:
    if request.regime or request.train_lang or request.split or len(request.lang) > 1:
        cause = "--regime, --train-lang, --split and several --lang go with --benchmark"
        raise refusal(cause, "With --train, the files decide.")

    def file(path: str) -> DataRef:
        return DataRef(language="".join(request.lang), path=str(Path(path).resolve()))

    train = [*map(file, request.train), *_extras(request, None)]
    dev = [file(request.dev)] if request.dev else []
    if not (dev or request.test):
        if request.task.mixes_languages:
            raise refusal("there is nothing to predict", "Give --dev or --test.")
        dev, train[0] = [train[0]._replace(portion=TENTH)], train[0]._replace(portion=REST)
    return _Data(train, dev, file(request.test) if request.test else dev[0])
