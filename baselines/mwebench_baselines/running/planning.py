"""Decide what each model is trained on, and what it predicts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.languages import language_codes
from mwebench.benchmarks.declaration import Benchmark, builtin, find_benchmark
from mwebench.tasks.registry import task_of
from mwebench_baselines.running.datasets import REST, TENTH, Dataset
from mwebench_baselines.running.jobs import Job
from mwebench_baselines.running.request import REGIMES, Request


def plan(request: Request) -> list[Job]:
    """One job for each model that the request needs. Reads no data."""
    if request.settled_regime not in REGIMES:
        raise refusal(
            f"there is no regime {quoted(request.regime or '')}", f"Give {listed(REGIMES)}."
        )
    if not 0 <= request.seed < 1 << 32:
        raise refusal(f"{request.seed} cannot be a seed", "Give a whole number from 0.")
    request.entry_name  # noqa: B018  A bad name or setting is refused before any training.
    groups = _on_benchmark(request) if request.benchmark else [_on_files(request)]
    jobs: dict[object, Job] = {}
    for train, dev, target in groups:
        if not train:
            cause = f"there is nothing to train on for {target}"
            raise refusal(cause, "Add languages with --regime all, or corpora with --extra.")
        data = (tuple(sorted(set(train))), tuple(dev))
        job = Job(request.system, request.task.name, request.config, request.seed, *data, (target,))
        jobs[job.model] = jobs[job.model].joined(job) if job.model in jobs else job
    return list(jobs.values())


def targets_of(request: Request) -> dict[str, Dataset]:
    """What is predicted for each language. One with no dev gets a tenth of its training data."""
    name, split = request.benchmark or "", (request.split or "dev").lower()
    benchmark = find_benchmark(name)
    name = benchmark.path or benchmark.name
    can_hold_out = split == "dev" and not request.task.mixes_languages
    if (split in benchmark.splits or not can_hold_out) and benchmark.split(split).seen is None:
        scored = listed(one.name for one in benchmark.scored_splits)
        raise refusal(f"a system is never scored on {split}", f"Give --split, one of {scored}.")
    targets = {}
    for code in map(benchmark.language, request.lang or benchmark.languages):
        if split in benchmark.splits and code in benchmark.splits[split].languages:
            targets[code] = Dataset(name, split, code)
        elif can_hold_out and (own := _training(name, benchmark, split, [code])):
            targets[code] = own[0]._replace(portion=TENTH)
        elif request.lang:
            benchmark.part(split, code)
    return targets


def target_languages(request: Request) -> list[str]:
    return list(targets_of(request))


def _on_benchmark(request: Request) -> Iterator[tuple[list[Dataset], list[Dataset], Dataset]]:
    name, regime = request.benchmark or "", request.settled_regime
    benchmark, split = find_benchmark(name), (request.split or "dev").lower()
    if request.dev or request.test:
        raise refusal("--dev and --test go with --train", "With --benchmark, give --split.")
    if regime == "mono" and request.train_lang:
        raise refusal("mono trains on the scored language", "Leave out --train-lang or --regime.")
    name = benchmark.name if benchmark.name in builtin() else str(Path(name).resolve())
    pool = [benchmark.language(code) for code in request.train_lang] or benchmark.languages
    targets = targets_of(request)
    for code, target in targets.items():
        hidden = code if regime == "heldout" else None
        languages = [code] if regime == "mono" else [one for one in pool if one != hidden]
        train = [
            one._replace(portion=REST)
            if one._replace(portion=TENTH) in targets.values() and regime != "heldout"
            else one
            for one in _training(name, benchmark, split, languages)
        ]
        train += _extras(request, split, hidden)
        if task_of(benchmark).mixes_languages:
            trained = {one.language for one in train}
            known = benchmark.splits["dev"].languages if "dev" in benchmark.splits else ()
            dev = [Dataset(name, "dev", one) for one in known if one in trained]
        else:
            watched = [code] if regime == "mono" else [one for one in targets if one in languages]
            dev = [targets[one] for one in watched if split == "dev" and regime != "heldout"]
        yield train, dev, target


def _training(
    name: str, benchmark: Benchmark, split: str, languages: Sequence[str]
) -> list[Dataset]:
    """Exactly the splits that count as seen."""
    if not benchmark.scored_splits:
        cause = f"{benchmark.name} does not say what to train on"
        raise refusal(cause, "Give a split its `seen` splits.", benchmark.path)
    scored = benchmark.splits.get(split) or benchmark.scored_splits[0]
    names = set(scored.seen or ())
    return [
        Dataset(name, part.split.name, part.language)
        for part in benchmark.parts()
        if part.split.name in names and part.language in languages
    ]


def _extras(request: Request, split: str, hidden: str | None) -> Iterator[Dataset]:
    """From `BENCHMARK`, `BENCHMARK:LANG,LANG`, `FILE` or `LANG=FILE`."""
    for extra in request.extra:
        name, _, codes = extra.partition(":")
        if name in builtin():
            benchmark = builtin()[name]
            if benchmark.task != request.task.name:
                raise refusal(f"{name} is not for {request.task.name}", "Leave it out of --extra.")
            languages = list(map(benchmark.language, language_codes(codes))) or benchmark.languages
            yield from _training(name, benchmark, split, [at for at in languages if at != hidden])
            continue
        code, _, path = (
            ("", "", extra) if Path(extra).exists() or "=" not in extra else extra.partition("=")
        )
        language = "".join(language_codes(code)[:1])
        if hidden and not language:
            cause = f"heldout must know the language of {extra}"
            raise refusal(cause, f"Give it as `--extra LANG={extra}`.")
        if not hidden or language != hidden:
            yield Dataset(language=language, path=str(Path(path).resolve()))


def _on_files(request: Request) -> tuple[list[Dataset], list[Dataset], Dataset]:
    if request.regime or request.train_lang or request.split or len(request.lang) > 1:
        cause = "--regime, --train-lang, --split and several --lang go with --benchmark"
        raise refusal(cause, "With --train, the files decide.")

    def dataset(path: str) -> Dataset:
        return Dataset(language="".join(request.lang), path=str(Path(path).resolve()))

    train = [
        *map(dataset, request.train),
        *_extras(request, "test" if request.test else "dev", None),
    ]
    dev = [dataset(request.dev)] if request.dev else []
    if not (dev or request.test):
        if request.task.mixes_languages:
            raise refusal("there is nothing to predict", "Give --dev or --test.")
        dev, train[0] = [train[0]._replace(portion=TENTH)], train[0]._replace(portion=REST)
    return train, dev, dataset(request.test) if request.test else dev[0]
