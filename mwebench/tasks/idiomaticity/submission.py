"""Predicted labels: reading them, recognising their split, and checking them against its IDs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mwebench.base.faults import Fault, InputError, counted, listed, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.idiomaticity.csv_table import COLUMNS, CsvTable, read_table
from mwebench.tasks.idiomaticity.dataset import UseDataset, read_uses
from mwebench.tasks.idiomaticity.gold import LabelAlignment, UseGold
from mwebench.tasks.idiomaticity.labels import Labels, checked_labels, ids_hash
from mwebench.tasks.interface import ANSWER_COLUMN, Prediction, Target, Validity, copied_gold_notes

SETTINGS = ("zero_shot", "one_shot")
HEADER = ("ID", "Language", "Setting", "Label")
_LEAST_LIKENESS = 0.3


class Submission(Prediction[UseDataset, UseGold]):
    """One setting's labels. With no Setting column, the setting is None.

    `unread` says of each of its other columns whether that looks like the answer.
    """

    def __init__(
        self, labels: Labels, setting: str | None, unread: Mapping[str, bool] | None = None
    ) -> None:
        self.labels, self.setting, self.unread = labels, setting, unread or {}
        self.name, self.faults = labels.name, labels.faults

    @property
    def size(self) -> str:
        return counted(len(self.labels.lines), "ID")

    def candidates(self, targets: Sequence[Target]) -> list[Target]:
        """Those with its very IDs or else, among the files here, with those most like them."""
        targets = [
            target
            for target in targets
            if None in {target.benchmark.setting, self.setting}
            or target.benchmark.setting == self.setting
        ]
        ids = ids_hash(self.labels.lines)
        if len({target.split.name for target in targets}) == 1:
            return list(targets)
        if same := [target for target in targets if target.split.ids == ids]:
            return same
        likeness = list(map(self._likeness, targets))
        best = max(likeness, default=0)
        pairs = zip(targets, likeness, strict=True)
        return [target for target, like in pairs if like == best > _LEAST_LIKENESS]

    def _likeness(self, target: Target) -> float:
        paths = {part.files[0].path: part.language for part in target.parts}
        files = [read_uses(Source.of(p), paths[p], with_labels=False) for p in paths if p.is_file()]
        rows = [row for one in files for row in zip(one.ids, one.row_languages, strict=True)]
        everything = {key for key, _ in rows}
        wanted = {key for key, language in rows if language in target.languages}
        ours = self.labels.lines.keys()
        return max(len(ours & ids) / max(len(ours | ids), 1) for ids in (everything, wanted))

    def fits(self, datasets: Mapping[str, UseDataset]) -> bool:
        return not self._faults_against(list(datasets.values()))

    def validate(self, datasets: Mapping[str, UseDataset], benchmark: Benchmark | None) -> Validity:
        refuse_any(self._faults_against(list(datasets.values())))
        return Validity(f"{counted(len(self.labels.by_id), 'label')}.")

    def align(self, golds: Mapping[str, UseGold]) -> dict[str, LabelAlignment]:
        datasets: list[Any] = [gold.dataset for gold in golds.values()]
        refuse_any(self._faults_against(datasets))
        aligned = {code: LabelAlignment(gold, self.labels.by_id) for code, gold in golds.items()}
        if all((one.predicted == one.gold.labels).all() for one in aligned.values()):
            columns = datasets[0].table.columns
            unread = {name: found for name, found in self.unread.items() if name not in columns}
            next(iter(aligned.values())).notes = copied_gold_notes(unread, self.name)
        return aligned

    def _faults_against(self, datasets: Sequence[UseDataset]) -> list[Fault]:
        """Rows of the gold's files in languages that are not asked for may have labels too."""
        ids = [key for dataset in datasets for key in dataset.ids]
        files = {id(dataset.file_ids): dataset.file_ids for dataset in datasets}.values()
        others = (key for file_ids in files for key in file_ids)
        return self.labels.faults_against(ids, others, self.setting)


def read_submissions(source: Source) -> list[Submission]:
    """The settings that a file enters."""
    table = read_table(source)
    key = "DataID" if "DataID" in table.columns and "ID" not in table.columns else "ID"
    table.require(key, "Label", expected=",".join(HEADER))
    if rivals := [name for name in table.columns if ANSWER_COLUMN.fullmatch(name)]:
        label = table.header[table.columns.index("Label")]
        cause = f"two columns could be the answer, {quoted(label)} and {quoted(rivals[0])}"
        raise refusal(cause, "Keep only your predictions, in the column Label.", table.name)
    written, ids, cells = table.column("Setting"), table.ids(), table.column("Label")
    settings = {text: re.sub(r"[\W_]*shot$", "_shot", text.lower()) for text in set(written)}
    entered, unread = [], _unread_columns(table)
    for setting in SETTINGS if any(settings) else [""]:
        places = [at for at, text in enumerate(written) if settings[text] == setting]
        if any(cells[at] for at in places):
            rows: Any = ([column[at] for at in places] for column in (ids, cells, table.lines))
            entered.append(Submission(checked_labels(table.name, *rows), setting or None, unread))
    if any(settings) and not set(settings.values()) <= set(SETTINGS):
        faults = [
            Fault(
                f"the setting must be {' or '.join(SETTINGS)}, not {quoted(text)}",
                "Correct the Setting cell.",
                table.name,
                line,
            )
            for text, line in zip(written, table.lines, strict=True)
            if settings[text] not in SETTINGS
        ]
        refuse_any(faults + [fault for submission in entered for fault in submission.faults])
    if not entered:
        cause = "there are no predictions: this is the empty template"
        raise refusal(cause, "Fill the Label column with 0 or 1.", table.name)
    return entered


def _unread_columns(table: CsvTable) -> dict[str, bool]:
    """Whether each of the user's own columns looks like other labels than those of Label.

    Such a column has two values, or a third for no answer, and Label does not decide which.
    """

    def looks_like_labels(cells: list[str]) -> bool:
        if not 2 <= len(set(cells)) <= 3:
            return False
        labels = table.column("Label")
        return len(set(zip(cells, labels, strict=True))) > len(set(labels))

    own = (name for name in table.columns if name and name not in COLUMNS)
    return {name: looks_like_labels(table.column(name)) for name in own}


def combined(submissions: Sequence[Submission], wanted: str | None) -> list[Submission]:
    """One submission for each setting, or for the `wanted` one. A language may have its own file."""
    found: dict[str | None, Labels] = {}
    unread = dict(item for submission in submissions for item in submission.unread.items())
    for submission in submissions:
        new, old = submission.labels, found.get(submission.setting)
        if old and not old.lines.keys().isdisjoint(new.lines):
            cause = f"{old.name} and {new.name} are both for one setting"
            raise InputError(Fault(cause, "Keep one, or score them one at a time."))
        if old:
            by_id, lines = {**old.by_id, **new.by_id}, {**old.lines, **new.lines}
            new = Labels(f"{old.name} and {new.name}", by_id, lines, [*old.faults, *new.faults])
        found[submission.setting] = new
    if wanted is None:
        return [Submission(found[one], one, unread) for one in (*SETTINGS, None) if one in found]
    if not (chosen := found.get(wanted) or found.get(None)):
        cause = f"it has labels for {listed(found)} but none for {wanted}"
        raise refusal(cause, "Leave out --benchmark, or name the other one.", submissions[0].name)
    return [Submission(chosen, wanted, unread)]
