"""Find the gold for predicted labels, keep it, and align them with it."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mwebench.benchmarks.declaration import Benchmark, Part
from mwebench.benchmarks.download import obtain
from mwebench.evaluation import Choice, Evaluation
from mwebench.faults import Fault, InputError, counted, listed, refusal, refuse_any
from mwebench.idiomaticity.gold import Gold, by_language
from mwebench.idiomaticity.sheet import read_sheet
from mwebench.idiomaticity.submission import Submission, from_mapping, ids_hash, read_submissions
from mwebench.idiomaticity.uses import Use, read_gold, read_uses, uses_of
from mwebench.metrics import IDIOMATICITY
from mwebench.sources import Source


def part_uses(part: Part, labelled: bool, download: bool = True) -> list[Use]:
    """The rows of a part's split, in all its languages, since they share their files."""
    if labelled or not part.inputs:
        gold = obtain(part.gold, download)
        return read_gold(gold, obtain(part.inputs, download) if part.inputs else None)
    return read_uses(obtain(part.inputs, download))


class Judge:
    """Throughout, a part of None stands for the user's own gold file."""

    def __init__(self, choice: Choice) -> None:
        if choice.train:
            raise refusal("--train is for .cupt files only", "Leave it out.")
        self.choice = choice
        self._uses: dict[tuple[str, bool], list[Use]] = {}
        self._golds: dict[str, dict[str, Gold]] = {}

    def prepare(self, everything: bool = False) -> None:
        """Read the gold now if the options say which it is, or all that they allow."""
        parts = self._parts(None)
        for part in parts if everything or len(parts) == 1 else ():
            self.golds(part)

    def golds(self, part: Part | None) -> dict[str, Gold]:
        if str(part) not in self._golds:
            languages = by_language(self._wanted(self._rows(part, labelled=True)))
            self._golds[str(part)] = {code: Gold(uses) for code, uses in languages.items()}
        return self._golds[str(part)]

    def evaluate(self, sources: Sequence[Source]) -> list[Evaluation]:
        placed = self._checked(self._read(sources), labelled=True)
        return [self._evaluation(submission, part) for submission, part in placed]

    def evaluate_memory(self, predictions: Any) -> Evaluation:
        setting = self.choice.benchmark.setting if self.choice.benchmark else None
        (placed,) = self._checked([from_mapping(predictions, setting)], labelled=True)
        return self._evaluation(*placed)

    def validate(self, sources: Sequence[Source]) -> list[str]:
        return [
            f"{submission.name} is valid for {_title(part) if part else 'the gold'}: "
            f"{counted(len(submission.labels), 'label')}."
            for submission, part in self._checked(self._read(sources), labelled=False)
        ]

    def _read(self, sources: Sequence[Source]) -> list[Submission]:
        found: dict[str | None, Submission] = {}
        for submission in (one for source in sources for one in read_submissions(source)):
            if (other := found.setdefault(submission.setting, submission)) is not submission:
                cause = f"{other.name} and {submission.name} are both for one setting"
                raise refusal(cause, "Keep one, or score them one at a time.")
        setting = self.choice.benchmark.setting if self.choice.benchmark else None
        if setting is None:
            return sorted(found.values(), key=lambda one: one.setting != "zero_shot")
        if not (chosen := found.get(setting) or found.get(None)):
            cause = f"it has labels for {listed(found)} but none for {setting}"
            raise refusal(cause, "Leave out --benchmark, or name the other one.", sources[0].name)
        return [replace(chosen, setting=setting)]

    def _checked(
        self, submissions: Sequence[Submission], labelled: bool
    ) -> list[tuple[Submission, Part | None]]:
        placed = [(submission, self._place(submission)) for submission in submissions]
        faults: list[Fault] = []
        for submission, part in placed:
            uses = self._rows(part, labelled)
            wanted = dict.fromkeys(use.id for use in self._wanted(uses))
            others = {use.id for use in uses} - wanted.keys()
            lines = {key: line for key, line in submission.lines.items() if key not in others}
            found = replace(submission, lines=lines).faults_against(wanted)
            if found and part and not self.choice.split:
                faults.append(Fault(f"it was taken to be for {_title(part)}", file=submission.name))
            faults += found
        refuse_any(faults)
        return placed

    def _parts(self, setting: str | None) -> Sequence[Part | None]:
        choice = self.choice
        if choice.gold:
            return [None]
        benchmarks: list[Benchmark] = [
            benchmark
            for benchmark in choice.benchmarks(IDIOMATICITY)
            if benchmark.setting in {setting, None} or setting is None
        ]
        return [
            Part(benchmark, split, split.languages[0])
            for benchmark in benchmarks
            for split in (
                [benchmark.split(choice.split)] if choice.split else benchmark.scored_splits
            )
        ]

    def _place(self, submission: Submission) -> Part | None:
        allowed = self._parts(submission.setting)
        if len(allowed) == 1:
            return allowed[0]
        parts = list(filter(None, allowed))
        ids = ids_hash(submission.lines)
        found = parts if self.choice.split else [part for part in parts if part.split.ids == ids]
        found = found or self._nearest(submission, parts)
        if len(found) != 1 and not any(submission.lines.values()):
            cause = "labels in memory do not say which gold they are for"
            raise refusal(cause, "Give gold, or benchmark and split.")
        command = f"mwebench score {shlex.quote(submission.name)}"
        if len(found) == 1:
            return found[0]
        if found:
            cause = "there is no Setting column to tell zero-shot from one-shot"
            remedy = f"Run `{command} --benchmark {found[0].benchmark.name}`, or name the other."
        else:
            cause = f"its {counted(len(submission.lines), 'ID')} are those of no official split"
            remedy = (
                f"For data of your own, run `{command} --gold GOLD.csv`. To see how it differs "
                f"from a split, run `{command} --split dev`."
            )
        raise InputError(*submission.faults, Fault(cause, remedy, submission.name))

    def _nearest(self, submission: Submission, parts: Sequence[Part]) -> list[Part]:
        """The splits on this machine whose IDs are most like these, if at all like them."""
        ours, likeness = submission.lines.keys(), []
        for part in parts:
            here = (part.inputs or part.gold).path.is_file()
            uses = self._rows(part, labelled=False) if here else []
            wanted = {use.id for use in uses if use.language in self.choice.languages}
            likeness.append(
                max(len(ours & ids) / len(ours | ids) for ids in ({u.id for u in uses}, wanted))
                if ours
                else 0.0
            )
        best = max(likeness)
        return [part for part, like in zip(parts, likeness, strict=True) if like == best > 0.3]

    def _rows(self, part: Part | None, labelled: bool) -> list[Use]:
        key = (str(part and part.gold.path), labelled)
        if key not in self._uses:
            if part:
                self._uses[key] = part_uses(part, labelled, self.choice.download)
            elif gold := self.choice.gold:
                self._uses[key] = read_gold(gold) if labelled else uses_of(read_sheet(gold), False)
        return self._uses[key]

    def _wanted(self, uses: list[Use]) -> list[Use]:
        if not (languages := self.choice.languages):
            return uses
        present = dict.fromkeys(use.language for use in uses)
        if absent := [language for language in languages if language not in present]:
            raise refusal(f"the gold has no {listed(absent)}", f"It has {listed(present)}.")
        return [use for use in uses if use.language in languages]

    def _evaluation(self, submission: Submission, part: Part | None) -> Evaluation:
        choice, golds, notes = self.choice, self.golds(part), []
        if part and not (choice.benchmark and choice.split):
            notes.append(f"Recognised {submission.name} as {_title(part)}.")
        if not all(gold.knows_expressions for gold in golds.values()):
            notes.append("The gold has no MWE or DataID column to tell its expressions apart.")
        return Evaluation(
            IDIOMATICITY,
            part.benchmark if part else choice.benchmark,
            part.split.name if part else choice.split,
            {language: gold.match(submission.labels) for language, gold in golds.items()},
            submission.setting,
            notes,
            {language: [choice.gold] for language in golds if choice.gold},
        )


def _title(part: Part) -> str:
    return f"{part.benchmark.name} {part.split.name}"
