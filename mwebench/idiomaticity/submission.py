"""Predicted labels: reading them, checking them against a split's IDs, and writing them."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mwebench.arrays import digest
from mwebench.faults import Fault, listed, quoted, refusal, refuse_any
from mwebench.idiomaticity.sheet import plain_number, read_sheet
from mwebench.sources import Readable

SETTINGS = ("zero_shot", "one_shot")
HEADER = ("ID", "Language", "Setting", "Label")
OFFICIAL_NAME = "task2_subtaska.csv"
LABELS = {"0": 0, "1": 1}


@dataclass(frozen=True)
class Submission:
    """One setting's labels by ID, with the faults that were found without the gold."""

    name: str
    setting: str | None
    labels: Mapping[str, int]
    lines: Mapping[str, int | None]
    faults: tuple[Fault, ...]

    def faults_against(self, ids: Collection[str]) -> list[Fault]:
        faults = list(self.faults)
        remedy = "Check that the file is for this split."
        faults += [
            Fault(f"ID {key[:40]} is not in the gold", remedy, self.name, line)
            for key, line in self.lines.items()
            if key not in ids
        ]
        if missing := [key for key in ids if key not in self.lines]:
            subject = f"IDs {listed(missing, 10)} have" if missing[1:] else f"ID {missing[0]} has"
            cause = f"{subject} no prediction" + (f" for {self.setting}" if self.setting else "")
            faults.append(Fault(cause, "Give every row of the split a label.", self.name))
        return faults


def ids_hash(ids: Iterable[str]) -> str:
    """What identifies a split: the test split reuses dev's IDs, so only the whole set does."""
    return digest("\n".join(sorted(ids)).encode())


def checked_labels(
    name: str, setting: str | None, rows: Iterable[tuple[str, str, int | None]]
) -> Submission:
    """Labels from (ID, label, line) rows."""
    labels: dict[str, int] = {}
    lines: dict[str, int | None] = {}
    faults = []
    for key, label, line in rows:
        if not key:
            faults.append(Fault("the row has no ID", "Fill it in or remove the row.", name, line))
            continue
        if key in lines:
            where = f"is on lines {lines[key]} and {line}" if line else "is given twice"
            faults.append(Fault(f"ID {key[:40]} {where}", "Keep one row for each ID.", name, line))
        lines.setdefault(key, line)
        if (value := LABELS.get(plain_number(label))) is not None:
            labels[key] = value
        else:
            cause = f"the label must be 0 or 1, not {quoted(label)}" if label else "it has no label"
            remedy = "Write 0 for idiomatic and 1 for literal."
            faults.append(Fault(f"{cause} (ID {key[:40]})", remedy, name, line))
    return Submission(name, setting, labels, lines, tuple(faults))


def from_mapping(labels: Mapping[Any, Any], setting: str | None) -> Submission:
    rows = ((plain_number(str(key)), str(label), None) for key, label in labels.items())
    return checked_labels("the predictions", setting, rows)


def read_submissions(given: Readable) -> list[Submission]:
    """The settings that a file enters. With no Setting column, the setting is None."""
    sheet = read_sheet(given)
    key = "DataID" if "DataID" in sheet.columns and "ID" not in sheet.columns else "ID"
    sheet.require(key, "Label", expected=",".join(HEADER))
    written = sheet.column("Setting")
    settings = {text: re.sub(r"[\W_]*shot$", "_shot", text.lower()) for text in set(written)}
    rows: dict[str | None, list[tuple[str, str, int | None]]] = defaultdict(list)
    faults = []
    labels = sheet.column("Label")
    for key, text, label, line in zip(sheet.ids(), written, labels, sheet.lines, strict=True):
        if settings[text] in SETTINGS or list(settings) == [""]:
            rows[settings[text] or None].append((key, label, line))
        else:
            cause = f"the setting must be zero_shot or one_shot, not {quoted(text)}"
            faults.append(Fault(cause, "Correct the Setting cell.", sheet.name, line))
    entered = [
        checked_labels(sheet.name, setting, rows[setting])
        for setting in (*SETTINGS, None)
        if any(label for _, label, _ in rows[setting])
    ]
    if faults:
        refuse_any(faults + [fault for submission in entered for fault in submission.faults])
    if not entered:
        cause = "there are no predictions: this is the empty template"
        raise refusal(cause, "Fill the Label column with 0 or 1.", sheet.name)
    return entered


def submission_csv(rows: Iterable[tuple[str, str, str, object]]) -> str:
    """An official submission from (ID, language, setting, label) rows."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([HEADER, *rows])
    return text.getvalue()
