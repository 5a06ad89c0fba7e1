"""The data that teams get: blind files, and training data that no phase still scores on."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from mwebench.base import files
from mwebench.base.faults import listed
from mwebench.benchmarks.declaration import DataFile
from mwebench.hosting.checking import checked_golds
from mwebench.hosting.competition import Competition
from mwebench.hosting.rules import Phase, time_text
from mwebench.render.datasets import statistics_table
from mwebench.render.table import Table


def blind_files(competition: Competition, phase: Phase) -> dict[str, bytes]:
    """The text of a phase's languages without its annotations, by file name."""
    loader, parts = checked_golds(competition)[phase.name].loader, competition.parts(phase)
    found = {}
    for part in {part.gold.path: part for part in parts}.values():
        languages = [other.language for other in parts if other.gold.path == part.gold.path]
        dataset = loader.whole_file(part)
        if len(dataset.sources) > 1:
            # The gold's order of rows might tell their labels; that of the inputs cannot.
            dataset = competition.task.read_dataset(dataset.sources[-1], part.language)
        name = _name(part.gold)
        found[str(name.with_suffix(f".blind{name.suffix}"))] = dataset.only(*languages).blind_file()
    return found


def training_files(competition: Competition, phase: Phase) -> dict[str, Path]:
    """The files of a phase's seen splits, less the gold of any phase that has not closed."""
    running = [other for other in competition.rules.phases if competition.now() < other.closes]
    secret = {part.gold.path.resolve() for other in running for part in competition.parts(other)}
    seen = (other for part in competition.parts(phase) for other in part.seen)
    return {
        str(_name(file)): file.path
        for other in seen
        for file in other.files
        if file.path.is_file() and file.path.resolve() not in secret
    }


def is_offered(competition: Competition, phase: Phase) -> bool:
    """Whether anyone may download a phase's data now."""
    return competition.rules.downloads and competition.now() >= phase.opens


def download(competition: Competition, phase: Phase) -> bytes:
    """A zip of a phase's training data and blind files."""
    training = training_files(competition, phase).items()
    contents = {name: path.read_bytes() for name, path in training}
    return files.zipped(contents | blind_files(competition, phase))


def write_blind_files(competition: Competition, out: Path) -> None:
    phases = competition.rules.phases
    contents = (item for phase in phases for item in blind_files(competition, phase).items())
    files.write_into(out, dict(contents))


def data_tables(competition: Competition) -> list[Table]:
    """For the organiser: the size of each split in use, and how much of it is in its training data."""
    sizes, shared = {}, {}
    for phase in competition.rules.phases:
        gold = checked_golds(competition)[phase.name]
        for part in competition.parts(phase):
            loader, training = gold.loader, gold.training(part)
            for one in (*training, part):
                place = {"Language": one.language, "Split": one.split.name}
                seen = loader.seen(one) if one is part else None
                if one is part or str(one) not in sizes:
                    sizes[str(one)] = place | loader.dataset(one).statistics(seen)
            known = {text for other in training for text in loader.dataset(other).texts()}
            texts = loader.dataset(part).texts()
            repeated = sum(text in known for text in texts)
            shared[str(part)] = part.language, part.split.name, len(texts), repeated
    examples = f"{competition.task.example.capitalize()}s"
    columns = ["Language", "Split", examples, "Also in its training data"]
    return [
        statistics_table(competition.benchmark.name, sizes.values()),
        Table("Shared text", columns, list(shared.values()), list(_notes(competition))),
    ]


def _notes(competition: Competition) -> Iterator[str]:
    """What the organiser might not expect."""
    for phase in competition.rules.phases:
        loader, parts = checked_golds(competition)[phase.name].loader, competition.parts(phase)
        present = {code for part in parts for code in loader.whole_file(part).languages}
        if unused := sorted(present - set(competition.languages(phase))):
            yield f"{phase.name} leaves out {listed(unused)}: it is not among the languages."
        if competition.rules.downloads:
            offered = listed([*(parts[0].split.seen or ()), f"the blind {phase.split}"])
            yield f"From {time_text(phase.opens)} the Rules page offers anyone {offered}."


def _name(file: DataFile) -> PurePosixPath:
    """A file's path in the task's folder, less whatever leads out of that."""
    steps = PurePosixPath(file.relative).parts
    return PurePosixPath(*(step for step in steps if step not in {"..", "/"}))
