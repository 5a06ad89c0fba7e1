"""Labels by ID, as a gold or a submission gives them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mwebench.base.arrays import digest
from mwebench.base.faults import Fault, listed, quoted
from mwebench.tasks.idiomaticity.csv_table import plain_number

CLASSES = ("idiomatic", "literal")
_LABELS = {"0": 0, "1": 1}


class Verdict(NamedTuple):
    """A system's label for one use, and the probability that it is literal (1)."""

    label: int
    probability: float

    @staticmethod
    def of(probability: float) -> "Verdict":
        return Verdict(int(probability > 0.5), float(probability))

    @property
    def answer(self) -> str:
        """The label in words."""
        return CLASSES[self.label]

    @property
    def confidence(self) -> float:
        """The probability of the label that was given."""
        return self.probability if self.label else 1 - self.probability


class Labels(NamedTuple):
    """The valid labels, the line of every ID, and the faults that were found without the gold."""

    name: str
    by_id: Mapping[str, int]
    lines: Mapping[str, int | None]
    faults: Sequence[Fault]

    def faults_against(
        self, ids: Sequence[str], others: Iterable[str] = (), setting: str | None = None
    ) -> list[Fault]:
        """Each of `ids` needs a label. `others` may have one too, but no other ID may."""
        faults, allowed = list(self.faults), {*ids, *others}
        remedy = "Check that the file is for this split."
        faults += [
            Fault(f"ID {key[:40]} is not in the gold", remedy, self.name, line)
            for key, line in self.lines.items()
            if key not in allowed
        ]
        if missing := [key for key in ids if key not in self.lines]:
            subject = f"IDs {listed(missing, 10)} have" if missing[1:] else f"ID {missing[0]} has"
            cause = f"{subject} no prediction" + (f" for {setting}" if setting else "")
            faults.append(Fault(cause, "Give every row of the split a label.", self.name))
        return faults


def checked_labels(
    name: str, ids: Sequence[str], cells: Sequence[str], numbers: Sequence[int | None]
) -> Labels:
    """From each row's ID, label and line."""
    values = {cell: _LABELS.get(plain_number(cell)) for cell in set(cells)}
    lines = dict(zip(ids, numbers, strict=True))
    are_unique = len(lines) == len(ids) and "" not in lines
    if are_unique and None not in values.values() and "".join(ids).isprintable():
        return Labels(
            name, {key: values[cell] or 0 for key, cell in zip(ids, cells, strict=True)}, lines, []
        )
    by_id: dict[str, int] = {}
    lines, faults = {}, []
    for key, cell, line in zip(ids, cells, numbers, strict=True):
        if not key or not key.isprintable():
            faults.append(
                Fault("the row has no usable ID", "Fill it in or remove the row.", name, line)
            )
            continue
        if key in lines:
            where = f"is on lines {lines[key]} and {line}" if line else "is given twice"
            faults.append(Fault(f"ID {key[:40]} {where}", "Keep one row for each ID.", name, line))
        else:
            lines[key] = line
        if (value := values[cell]) is not None:
            by_id[key] = value
        else:
            cause = f"the label must be 0 or 1, not {quoted(cell)}" if cell else "it has no label"
            remedy = "Write 0 for idiomatic and 1 for literal."
            faults.append(Fault(f"{cause} (ID {key[:40]})", remedy, name, line))
    return Labels(name, by_id, lines, faults)


def ids_hash(ids: Iterable[str]) -> str:
    """What identifies a split: the test split reuses dev's IDs, so only the whole set does."""
    return digest("\n".join(sorted(ids)).encode())


def in_id_order(ids: Sequence[str]) -> list[int]:
    """The places of the IDs, with numbers in the order of their values."""
    return sorted(sorted(range(len(ids)), key=ids.__getitem__), key=lambda at: len(ids[at]))


def to_standoff(ids: Sequence[str], labels: Sequence[int]) -> str:
    return "".join([f"{ids[at]}\t{labels[at]}\n" for at in in_id_order(ids)])


def from_standoff(rows: str) -> Labels:
    cells = [line.rpartition("\t") for line in rows.split("\n")[:-1]]
    ids, labels = [key for key, _, _ in cells], [label for _, _, label in cells]
    return checked_labels("the predictions", ids, labels, [None] * len(ids))
