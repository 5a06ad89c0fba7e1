"""The rows of a data or gold file: uses of expressions, with or without their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mwebench.base.arrays import digest
from mwebench.base.faults import Fault, counted, listed, quoted, refusal, refuse_any
from mwebench.base.home import tell
from mwebench.base.languages import UNKNOWN_LANGUAGE, is_language_code
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.annotations import Annotated
from mwebench.tasks.corrections import earlier_places
from mwebench.tasks.gold import Dataset, Hashes
from mwebench.tasks.idiomaticity import labels
from mwebench.tasks.idiomaticity.csv_table import COLUMNS, CsvTable, csv_bytes, read_table
from mwebench.tasks.idiomaticity.gold import UseGold
from mwebench.tasks.idiomaticity.labels import Verdict
from mwebench.tasks.idiomaticity.locating import occurs
from mwebench.tasks.interface import ANSWER_COLUMN
from mwebench.tasks.outcomes import Mark

_NEEDED_COLUMNS = {"ID", "DataID", "Language", "MWE", "Previous", "Target", "Next"}
_ADDED = ("Label", "Probability", "Answer", "Confidence")
_NOT_FOUND = ("", "", "not found", "")


@dataclass(frozen=True)
class Use:
    """One use of an expression in a sentence. Label 0 is idiomatic and 1 is literal."""

    id: str
    language: str
    mwe: str
    target: str = ""
    previous: str = ""
    next: str = ""
    label: int | None = None


@dataclass(frozen=True, eq=False)
class UseDataset(Dataset):
    """Each list has an item for each row of `table`. `file_ids` are those of the whole file."""

    sources: tuple[Source, ...]
    table: CsvTable
    ids: Sequence[str]
    row_languages: Sequence[str]
    labels: Sequence[int] | None
    file_ids: Sequence[str]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(self.row_languages))

    @property
    def is_labelled(self) -> bool:
        return self.labels is not None

    @cached_property
    def mwes(self) -> list[str]:
        """Each row's expression. In a file with no text, it is the DataID less its last part."""
        if "MWE" in self.table.columns:
            return self.table.column("MWE")
        return [key.rpartition(".")[0] for key in self.table.column("DataID")]

    @cached_property
    def hashes(self) -> Hashes:
        kind, text = "s", self.table.column("Target")
        if not any(text):
            kind, text = "e", self.mwes
        rows = [text[at].encode() for at in labels.in_id_order(self.ids)]
        return Hashes(labels.ids_hash(self.ids), text=kind + digest(b"\n".join(rows)))

    def only(self, *languages: str) -> "UseDataset":
        if absent := [language for language in languages if language not in self.languages]:
            cause = f"it has no rows in {listed(absent)}"
            raise refusal(cause, f"It has {listed(self.languages)}.", self.name)
        if len(languages) == len(self.languages):
            return self
        return self.subset([at for at, code in enumerate(self.row_languages) if code in languages])

    def subset(self, places: Sequence[int]) -> "UseDataset":
        return replace(
            self,
            table=self.table.select(places),
            ids=[self.ids[at] for at in places],
            row_languages=[self.row_languages[at] for at in places],
            labels=self.labels and [self.labels[at] for at in places],
        )

    def examples(self, blind: bool = False) -> list[Use]:
        texts = map(self.table.column, ("Target", "Previous", "Next"))
        known = [None] * len(self) if blind or self.labels is None else self.labels
        return list(map(Use, self.ids, self.row_languages, self.mwes, *texts, known))

    def annotations(self) -> list[Annotated]:
        """Rows are known by their IDs or, in a file with none, by their text."""
        has_ids = {"ID", "DataID"} & set(self.table.columns)
        return [
            Annotated(
                use.id,
                use.language,
                key=(use.id,) if has_ids else (use.mwe, use.target),
                tokens=[use.target] if use.target else [],
                marks=[] if use.label is None else [Mark(labels.CLASSES[use.label], use.mwe)],
                group=use.mwe,
            )
            for use in self.examples()
        ]

    def require_text(self) -> None:
        """Refuse rows that a system could not read."""
        table = self.table
        table.require(
            "MWE", "Target", expected="MWE,Target (ID, Language, Previous, Next optional)"
        )
        refuse_any(
            [
                Fault(
                    f"the {'Target' if mwe else 'MWE'} cell is empty", "Fill it.", table.name, line
                )
                for mwe, target, line in zip(
                    self.mwes, table.column("Target"), table.lines, strict=True
                )
                if not (mwe and target)
            ]
        )

    def require_ids(self) -> None:
        if not {"ID", "DataID"} & set(self.table.columns):
            remedy = "Add one, or label the file with `mwebench predict`."
            raise refusal("there is no ID column", remedy, self.name)

    @cached_property
    def _is_found(self) -> list[bool]:
        """Whether each row's expression is in its sentence."""
        return list(map(occurs, self.mwes, self.table.column("Target")))

    def doubts(self) -> list[str]:
        rows = zip(self.ids, self._is_found, strict=True)
        if not (lost := [key for key, is_found in rows if not is_found]):
            return []
        return [
            f"In {counted(len(lost), 'row')} the expression was not found in its sentence "
            f"(ID {listed(lost, 5)}). Spell it as the sentence does."
        ]

    def texts(self) -> list[str]:
        pairs = zip(self.mwes, self.table.column("Target"), strict=True)
        return ["".join((mwe + target).split()) for mwe, target in pairs]

    def gold(
        self,
        seen: Sequence[Source | Dataset] | None = None,
        main_metric: str = "",
        partial: bool = False,
    ) -> UseGold:
        if self.labels is None:
            cause = "there is no Label column with labels to score against"
            raise refusal(cause, "The header row should be ID,DataID,Language,Label.", self.name)
        return UseGold(self, self.ids, self.mwes, self.labels, main_metric or "macro")

    def standoff(self, predictions: Sequence[Verdict], benchmark: Benchmark | None = None) -> str:
        return labels.to_standoff(self.ids, [verdict.label for verdict in predictions])

    def standoff_by_language(self, rows: str) -> dict[str, str]:
        languages = dict(zip(self.ids, self.row_languages, strict=True))
        found: dict[str, list[str]] = {language: [] for language in self.languages}
        for row in rows.split("\n")[:-1]:
            found[languages[row.rpartition("\t")[0]]].append(f"{row}\n")
        return {language: "".join(own) for language, own in found.items()}

    def carried_over(self, rows: str, earlier: "UseDataset | None") -> str:
        """Rows are followed by their text where it is known, since IDs may be renumbered."""
        given, ids = labels.from_standoff(rows), self.ids
        if earlier:
            before, now = (list(zip(one.texts(), one.ids, strict=True)) for one in (earlier, self))
            ids = [earlier.ids[at] for at in earlier_places(before, now)]
        refuse_any(given.faults_against(ids, given.by_id))
        return labels.to_standoff(self.ids, [given.by_id[key] for key in ids])

    def annotated_file(self, predictions: Sequence[Verdict], setting: str | None = None) -> bytes:
        """Adds the `_ADDED` columns. A column of such a name keeps its cells under another.

        What a system says of a sentence that lacks the expression means nothing, and is left out.
        """
        table = self.table
        header: dict[int, str] = dict(enumerate(table.header))
        for name in [name for name in _ADDED if name in table.columns]:
            at = table.columns.index(name)
            if not any(table.column(name)):
                del header[at]
                continue
            header[at] = f"Original {name}"
            while header[at] in table.columns:
                header[at] += " 2"
            tell(f"The {name} column of {self.name} is kept as {header[at]}.")
        rows: Sequence[Sequence[str]] = table.rows
        if len(header) < len(table.header):
            rows = [[row[at] for at in header] for row in rows]
        added = {"Setting": setting} if setting and "Setting" not in table.columns else {}
        cells = (
            (*verdict, verdict.answer, verdict.confidence) if is_found else _NOT_FOUND
            for verdict, is_found in zip(predictions, self._is_found, strict=True)
        )
        answered = zip(rows, cells, strict=True)
        return csv_bytes(
            [
                [*header.values(), *_ADDED[:2], *added, *_ADDED[2:]],
                *((*row, *own[:2], *added.values(), *own[2:]) for row, own in answered),
            ]
        )

    def blind_file(self) -> bytes:
        """Every column but those that hold the labels, by their name or by their cells."""
        self.require_text()
        table = self.table
        kept = [
            at
            for at, name in enumerate(table.columns)
            if not ("label" in name.casefold() or ANSWER_COLUMN.fullmatch(name))
            and not self._repeats_the_labels(name, at)
        ]
        if own := [table.columns[at] for at in kept if table.columns[at] not in COLUMNS]:
            tell(f"The blind form of {self.name} keeps {listed(own)}: check that no label shows.")
        rows = [[row[at] for at in kept] for row in (table.header, *table.rows)]
        if not {"ID", "DataID"} & set(table.columns):
            rows = [[key, *row] for key, row in zip(["ID", *self.ids], rows, strict=True)]
        return csv_bytes(rows)

    def _repeats_the_labels(self, name: str, column: int) -> bool:
        """Whether a column of the user's own repeats its values, each of them for one label."""
        if self.labels is None or name in _NEEDED_COLUMNS:
            return False
        cells = [row[column] for row in self.table.rows]
        values, pairs = set(cells), set(zip(cells, self.labels, strict=True))
        return len(set(self.labels)) > 1 and len(pairs) == len(values) <= max(len(self) / 2, 2)

    def statistics(self, seen: Sequence[Source] | None) -> dict[str, int | float | str | None]:
        idiomatic = None if self.labels is None else self.labels.count(0) / len(self)
        return {"Rows": len(self), "Expressions": len(set(self.mwes)), "% idiomatic": idiomatic}


def read_uses(
    source: Source,
    language: str | None = None,
    text: Source | None = None,
    with_labels: bool = True,
) -> UseDataset:
    """A file's rows, with the sentences of `text` if given. Without IDs they count from 1."""
    table = read_table(source)
    if not table.rows:
        raise refusal("the file has no rows", "Check that it was written to the end.", table.name)
    has_ids = {"ID", "DataID"} & set(table.columns)
    ids = table.ids() if has_ids else [str(at + 1) for at in range(len(table.rows))]
    cells = table.column("Label")
    is_labelled = with_labels and any(cells)
    checked = labels.checked_labels(
        table.name, ids, cells if is_labelled else ["0"] * len(ids), table.lines
    )
    refuse_any(checked.faults)
    found = list(checked.by_id.values()) if is_labelled else None
    if text is None:
        return UseDataset((source,), table, ids, _languages(table, language), found, ids)
    inputs = read_uses(text, language, with_labels=False)
    inputs.require_text()
    places = {key: at for at, key in enumerate(inputs.ids)}
    if places.keys() != set(ids):
        cause = "its IDs are not those of the split's data file"
        raise refusal(cause, "Check that it is the gold for this split.", table.name)
    return replace(
        inputs.subset([places[key] for key in ids]), sources=(source, text), labels=found
    )


def _languages(table: CsvTable, default: str | None) -> list[str]:
    cells = table.column("Language")
    codes = {cell: cell.upper() for cell in set(cells)}
    if set(codes.values()) <= {"", "UND"}:
        return [default or UNKNOWN_LANGUAGE] * len(cells)
    wrong = {cell for cell, code in codes.items() if code == "UND" or not is_language_code(code)}
    refuse_any(
        [
            Fault(
                f"{quoted(cell)} is not a language code", "Write one such as EN.", table.name, line
            )
            for cell, line in zip(cells, table.lines, strict=True)
            if cell in wrong
        ]
    )
    return [codes[cell] for cell in cells]
