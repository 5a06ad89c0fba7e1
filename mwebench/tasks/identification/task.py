"""The identification task: marking the MWEs in sentences."""

from collections.abc import Sequence
from typing import Any

from mwebench.base.arrays import Ints
from mwebench.base.faults import counted
from mwebench.base.home import tell
from mwebench.base.sources import Source
from mwebench.stats.metrics import Metric, Metrics
from mwebench.tasks.annotations import Merged
from mwebench.tasks.identification import adjudication, placing, tags
from mwebench.tasks.identification.answers import Answers
from mwebench.tasks.identification.converting import lost_in
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.identification.formats.registry import CUPT, FORMATS, read_prediction
from mwebench.tasks.identification.mistakes import KINDS, mark_json, mistake_lines
from mwebench.tasks.identification.official_text import parseme_lines
from mwebench.tasks.identification.predictions import (
    AnswerPrediction,
    CorpusPrediction,
    MwePrediction,
)
from mwebench.tasks.identification.slices import PARTITIONS
from mwebench.tasks.identification.uploads import in_official_categories
from mwebench.tasks.interface import IN_MEMORY, Decoded, Scored, Submitted, Task
from mwebench.tasks.outcomes import Outcome

_METRICS = {
    "mwe": Metric("MWE-based", "An MWE counts if all its words are right, in any category."),
    "token": Metric("Token-based", "Partial credit for words shared with the paired gold MWE."),
    "link": Metric(
        "Link-based",
        "Partial credit for each link between two words of an MWE. With weak MWEs, the mean of "
        "the scores without them and with them made strong.",
        ("link", "link_strong", "link_weak"),
    ),
    "unseen": Metric("Unseen", "MWEs whose lemmas are those of no MWE in the seen data."),
    "seen": Metric("Seen", "MWEs whose lemmas are those of an MWE in the seen data."),
    "identical": Metric("Identical", "Seen MWEs spelt as in the seen data, gaps included."),
    "variant": Metric("Variant", "Seen MWEs that are inflected, ordered or split otherwise."),
    "continuous": Metric("Continuous", "MWEs with no gap."),
    "discontinuous": Metric("Discontinuous", "MWEs with other words between theirs."),
    "multi_token": Metric("Multi-token", "MWEs of two or more words."),
    "single_token": Metric("Single-token", "MWEs written as one word."),
    "link_strong": Metric("Strong links", "The link score without weak MWEs."),
    "link_weak": Metric("All links", "The link score with weak MWEs made strong."),
}


class Identification(Task):
    name = "identification"
    contents = "MWEs in sentences"
    example = "sentence"
    how_to_submit = (
        "Fill in the MWEs of each blind file, and keep its sentences and words. A file of tags "
        "(B-VID, I-VID, O) will do too, or JSON Lines with a line such as "
        '{"mwes": ["gave up"]} for each sentence. For several languages, upload one zip that has '
        "a folder for each, named by its code, with all the files in one format."
    )
    metrics = Metrics("sentence", ("mwe", "token", "link", "unseen"), _METRICS, has_categories=True)
    formats = FORMATS
    has_seen_data = True
    schemes = tags.SCHEMES
    standoff_columns = ("sentence", "words", "category")
    mistake_kinds = KINDS
    mistake_slices = tuple(name for names in PARTITIONS.values() for name in names)

    def read_dataset(
        self,
        source: Source,
        language: str | None = None,
        text: Source | None = None,
        labels: bool = True,
        for_systems: bool = False,
    ) -> CorpusDataset:
        return CorpusDataset(source, language, labels, for_systems)

    def read_predictions(self, source: Source) -> list[MwePrediction]:
        form, read = read_prediction(source)
        if isinstance(read, Answers):
            return [AnswerPrediction(read)]
        return [CorpusPrediction(source, form, read)]

    def predictions_in_memory(self, given: object, truncated: bool) -> list[MwePrediction]:
        # Files are scored without the time that importing what only Python needs takes.
        from mwebench.tasks.identification import in_memory

        if (sentences := in_memory.sentences_in(given)) is None:
            return []
        if in_memory.are_token_lists(sentences):
            return self.read_predictions(in_memory.token_lists_as_file(sentences, IN_MEMORY))
        return [AnswerPrediction(in_memory.answers_of(sentences, truncated))]

    def user_examples(self, dataset: CorpusDataset, scheme: str) -> Sequence[Any]:
        from mwebench.tasks.identification import tagged

        return tagged.tagged_sentences(dataset, scheme)

    def label_names(self, examples: Sequence[Any], scheme: str) -> list[str]:
        from mwebench.tasks.identification import tagged

        return tagged.tag_set(examples, scheme)

    def decode(
        self, examples: Sequence[Any], labels: Sequence[str], predicted: Ints, given: Ints | None
    ) -> Decoded:
        from mwebench.tasks.identification import tagged

        return tagged.decode_tags(examples, labels, predicted, given)

    def official_files(self, outputs: Sequence[Submitted]) -> dict[str, bytes]:
        files = {}
        for output in outputs:
            dataset: CorpusDataset = output.dataset()
            mwes = placing.from_standoff(dataset.corpus, output.standoff)
            mwes = in_official_categories(mwes, output.benchmark)
            name = f"{output.language}/test.system{dataset.format.suffixes[0]}"
            files[name] = dataset.with_mwes(mwes, official=True)
            for note in placing.unmatched_notes(dataset.corpus, mwes):
                tell(f"{name}: {note}")
            if dataset.format is CUPT:
                continue  # It holds any MWE, so there is no need to read it again.
            if lost := lost_in(Source.from_bytes(name, files[name]), dataset.corpus, mwes):
                tell(f"{name} cannot hold {counted(lost, 'MWE')}, and so scores otherwise.")
        return files

    def official_text(self, reports: Sequence[Scored]) -> list[str]:
        return [line for report in reports for line in parseme_lines(report)]

    def merged_file(self, datasets: Sequence[CorpusDataset], examples: Sequence[Merged]) -> bytes:
        return adjudication.merged_file(datasets, examples)

    def mistake_lines(self, mistakes: Sequence[Outcome]) -> list[str]:
        return [line for mistake in mistakes for line in mistake_lines(mistake)]

    def mistake_json(self, mistake: Outcome) -> dict[str, Any]:
        gold, predicted = mark_json(mistake.gold), mark_json(mistake.predicted)
        return {"sentence": mistake.unit, "gold": gold, "predicted": predicted}


IDENTIFICATION = Identification()
