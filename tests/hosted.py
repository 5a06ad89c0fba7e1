"""A hosted task whose one phase can be moved in time, and what teams do with it."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mwebench.base.sources import Source
from mwebench.hosting import submitting, teams
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PublicCatalogue
from mwebench.results.ranking import rank_boards
from tests.helpers import cupt, random_corpus, toy_benchmark, write

HOST = """
[host]
tracks = ["closed", "open"]
per_day = {per_day}
in_all = {in_all}
counts = "{counts}"
max_upload_mib = 3
[[host.phases]]
name = "evaluation"
split = "test"
opens = {opens}
closes = {closes}
hide_scores = {hidden}
"""


def set_rules(task, days=0, per_day=5, in_all=20, counts="last", hidden="true"):
    """The phase is open for a day either side of `days` from now."""
    opens, closes = ((datetime.now(UTC) + timedelta(days + side)).isoformat() for side in (-1, 1))
    rules = HOST.format(
        per_day=per_day, in_all=in_all, counts=counts, hidden=hidden, opens=opens, closes=closes
    )
    return write(task, task.read_text().partition("\n[host]")[0] + rules)


def add_phase(task, name, split, days, hidden="false"):
    opens, closes = ((datetime.now(UTC) + timedelta(days + side)).isoformat() for side in (-1, 1))
    keys = f'name = "{name}"\nsplit = "{split}"\nopens = {opens}\ncloses = {closes}\n'
    return write(task, f"{task.read_text()}[[host.phases]]\n{keys}hide_scores = {hidden}\n")


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    return write(path, text.replace(old, new))


def corpus(language, split, seed=0):
    """Seed 0 is the gold of `hosted_task`; any other is a system's output."""
    return cupt(random_corpus(seed, words=language + split))


def hosted_task(languages=("AA",), folder="task", **rules):
    return set_rules(toy_benchmark(folder, corpus, languages), **rules)


def uses_task(files, languages=("EN",), gold="test.csv", **rules):
    for name, text in files.items():
        write(f"task/{name}", text)
    keys = f'name = "idioms"\ntask = "idiomaticity"\nlanguages = {list(languages)}\n'
    declared = write("task/idioms.toml", f'{keys}[splits.test]\ngold = "{gold}"\nseen = []\n')
    return set_rules(declared, **rules)


def uses(rows):
    """A gold CSV from (ID, language, label) rows."""
    lines = (f"{key},{code},idiom {key % 3},Use {key}.,{label}\n" for key, code, label in rows)
    return "ID,Language,MWE,Target,Label\n" + "".join(lines)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def add_team(task, name):
    return teams.add(Competition(task), [name])[name]


def submit(task, token, content, track="open", phase="evaluation", name="run", **options):
    upload = Source.from_bytes(name, content if isinstance(content, bytes) else content.encode())
    return submitting.submit(Competition(task), token, phase, track, upload, **options)


def shown(task, metric=None):
    """Each team's F1 on the Ranking page."""
    rankings = rank_boards(PublicCatalogue(Competition(task)), metric=metric)
    return {one.entry.name: one.score.f1 for ranking in rankings for one in ranking.standings}


def published(cli, task, stem="evaluation-open-mwe"):
    cli("host", "publish", task)
    rows = csv.DictReader(Path(f"site/{stem}.csv").read_text().splitlines())
    return {row["name"]: float(row["f1"]) for row in rows}
