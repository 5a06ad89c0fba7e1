"""The idiomaticity task: labelling one use of an expression idiomatic or literal."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from mwebench.base.arrays import Ints
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.base.sources import Source
from mwebench.stats.metrics import Metric, Metrics
from mwebench.tasks.idiomaticity import submission
from mwebench.tasks.idiomaticity.csv_table import Csv, csv_bytes
from mwebench.tasks.idiomaticity.dataset import UseDataset, read_uses
from mwebench.tasks.idiomaticity.labels import CLASSES, from_standoff
from mwebench.tasks.idiomaticity.submission import HEADER, SETTINGS, Submission
from mwebench.tasks.interface import Decoded, Scored, Submitted, Task
from mwebench.tasks.outcomes import Outcome

OFFICIAL_NAME = "task2_subtaska.csv"
_METRICS = {
    "macro": Metric("Macro", "The unweighted mean of the two classes' scores.", CLASSES),
    "idiomatic": Metric("Idiomatic", "Uses labelled 0."),
    "literal": Metric("Literal", "Uses labelled 1, names included."),
}


class Idiomaticity(Task):
    name = "idiomaticity"
    contents = "a table of labels"
    example = "row"
    how_to_submit = (
        "Upload a CSV with the columns ID and Label: 0 for idiomatic and 1 for literal. Every row "
        "of every language needs a label. A zip with a CSV for each language will do too."
    )
    metrics = Metrics("expression", ("macro",), _METRICS, pooled=True)
    formats = (Csv(),)
    has_text_apart = True
    mixes_languages = True
    settings = SETTINGS
    standoff_columns = ("id", "label")
    mistake_kinds = tuple(f"false-{name}" for name in CLASSES)
    mistake_slices = CLASSES

    def read_dataset(
        self,
        source: Source,
        language: str | None = None,
        text: Source | None = None,
        labels: bool = True,
        for_systems: bool = False,
    ) -> UseDataset:
        return read_uses(source, language, text, labels)

    def read_predictions(self, source: Source) -> list[Submission]:
        return submission.read_submissions(source)

    def is_prediction(self, source: Source) -> bool:
        """Data files have a header too, but no column of labels."""
        has_labels = b"label" in source.head.replace(b"\0", b"").lower()
        is_table = source.suffix in {".csv", ".tsv", ".txt", ""} and self.formats[0].recognises(
            source
        )
        return (is_table and has_labels) or source.name.lower().endswith(OFFICIAL_NAME)

    def combined(self, predictions: Sequence[Any], setting: str | None) -> list[Submission]:
        return submission.combined(predictions, setting)

    def predictions_in_memory(self, given: object, truncated: bool) -> list[Submission]:
        from mwebench.tasks.idiomaticity import in_memory

        return in_memory.submissions_in(given)

    def label_names(self, examples: Sequence[Any], scheme: str) -> list[str]:
        return list(CLASSES)

    def decode(
        self, examples: Sequence[Any], labels: Sequence[str], predicted: Ints, given: Ints | None
    ) -> Decoded:
        from mwebench.tasks.idiomaticity import in_memory

        return in_memory.decode_labels(examples, labels, predicted, given)

    def official_files(self, outputs: Sequence[Submitted]) -> dict[str, bytes]:
        """The official template lists every ID for both settings; one not entered stays blank."""
        rows: dict[str, list[tuple[str, str, object]]] = {}
        for output in outputs:
            found = from_standoff(output.standoff).by_id.items()
            own = rows.setdefault(output.setting or SETTINGS[0], [])
            own += [(key, output.language, label) for key, label in found]
        blank = [(key, language, "") for key, language, _ in next(iter(rows.values()))]
        table = [
            (key, language, setting, label)
            for setting in SETTINGS
            for key, language, label in rows.get(setting, blank)
        ]
        return {OFFICIAL_NAME: csv_bytes([HEADER, *table])}

    def official_text(self, reports: Sequence[Scored]) -> list[str]:
        lines = ["Settings\tLanguages\tF1 Score (Macro)"]
        for report in reports:
            groups = [*report.languages.items(), (",".join(report.languages), report.scores)]
            setting = report.setting or "none"
            lines += [f"{setting}\t{name}\t{scores['macro'].f1}" for name, scores in groups]
        return lines

    def in_reading_order(self, mistakes: Sequence[Outcome]) -> list[Outcome]:
        """By expression, those with the most mistakes first."""
        sizes = Counter(map(_expression, mistakes))
        return sorted(mistakes, key=lambda one: (-sizes[_expression(one)], _expression(one)))

    def mistake_lines(self, mistakes: Sequence[Outcome]) -> list[str]:
        lines = []
        for (language, mwe), group in groupby(mistakes, key=_expression):
            lines.append(mwe if language == UNKNOWN_LANGUAGE else f"{language} {mwe}")
            for one in group:
                line = f"  ID {one.unit}, {one.marks[0].category} taken as {one.marks[1].category}"
                lines.append(f"{line}: {one.tokens[0]}" if one.tokens[0] else line)
            lines.append("")
        return lines

    def mistake_json(self, mistake: Outcome) -> dict[str, Any]:
        gold, predicted = (mark.category for mark in mistake.marks)
        return {
            "id": mistake.unit,
            "expression": mistake.lemmas,
            "gold": gold,
            "predicted": predicted,
        }


def _expression(outcome: Outcome) -> tuple[str, str]:
    return outcome.language, outcome.lemmas


IDIOMATICITY = Idiomaticity()
