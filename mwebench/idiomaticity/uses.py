"""The rows of a data or gold file: uses of expressions, with or without their labels."""

from dataclasses import dataclass, replace

from mwebench.faults import Fault, quoted, refusal, refuse_any
from mwebench.idiomaticity.sheet import Sheet, read_sheet
from mwebench.idiomaticity.submission import checked_labels
from mwebench.metrics import ALL, LANGUAGE_CODE, UNKNOWN_LANGUAGE
from mwebench.sources import Readable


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


def uses_of(sheet: Sheet, labelled: bool) -> list[Use]:
    """The rows of a sheet. Without IDs they are numbered from 1."""
    if not sheet.rows:
        raise refusal("the file has no rows", "Check that it was written to the end.", sheet.name)
    has_ids = {"ID", "DataID"} & set(sheet.columns)
    ids = sheet.ids() if has_ids else [str(at + 1) for at in range(len(sheet.rows))]
    labels = sheet.column("Label") if labelled else ["0"] * len(ids)
    checked = checked_labels(sheet.name, None, zip(ids, labels, sheet.lines, strict=True))
    refuse_any(checked.faults)
    if "MWE" in sheet.columns:
        mwes = sheet.column("MWE")
    else:
        mwes = [key.rpartition(".")[0] for key in sheet.column("DataID")]
    languages = [code.upper() or UNKNOWN_LANGUAGE for code in sheet.column("Language")]
    some_given = bool(set(languages) - {UNKNOWN_LANGUAGE, "UND"})
    languages = [UNKNOWN_LANGUAGE if code == "UND" else code for code in languages]
    refuse_any(
        [
            Fault(
                f"{quoted(code)} is not a language code", "Write one such as EN.", sheet.name, line
            )
            for code, line in zip(languages, sheet.lines, strict=True)
            if code == ALL
            or not LANGUAGE_CODE.fullmatch(code)
            or (code == UNKNOWN_LANGUAGE and some_given)
        ]
    )
    texts = (sheet.column(name) for name in ("Target", "Previous", "Next"))
    return [
        Use(key, language, mwe, target, before, after, checked.labels[key] if labelled else None)
        for key, language, mwe, target, before, after in zip(
            ids, languages, mwes, *texts, strict=True
        )
    ]


def read_uses(given: Readable) -> list[Use]:
    """A file of sentences and expressions, with labels if it has any."""
    return uses_with_text(read_sheet(given), labels=True)


def uses_with_text(sheet: Sheet, labels: bool) -> list[Use]:
    sheet.require("MWE", "Target", expected="MWE,Target (ID, Language, Previous, Next optional)")
    cells = zip(sheet.column("MWE"), sheet.column("Target"), sheet.lines, strict=True)
    refuse_any(
        [
            Fault(f"the {'Target' if mwe else 'MWE'} cell is empty", "Fill it.", sheet.name, line)
            for mwe, target, line in cells
            if not (mwe and target)
        ]
    )
    return uses_of(sheet, labelled=labels and any(sheet.column("Label")))


def read_gold(gold: Readable, inputs: Readable | None = None) -> list[Use]:
    """The labelled rows of a gold file, with the text of the data file if one is given."""
    sheet = read_sheet(gold)
    key = "DataID" if "DataID" in sheet.columns else "ID"
    sheet.require(key, "Label", expected="ID,DataID,Language,Label")
    labelled = uses_of(sheet, labelled=True)
    if inputs is None:
        return labelled
    texts = {use.id: use for use in read_uses(inputs)}
    if texts.keys() != {use.id for use in labelled}:
        cause = "its IDs are not those of the split's data file"
        raise refusal(cause, "Check that it is the gold for this split.", sheet.name)
    return [replace(texts[use.id], label=use.label) for use in labelled]
