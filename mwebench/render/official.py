"""Reports as the shared tasks' own scripts print them."""

from collections.abc import Iterator, Mapping, Sequence

from mwebench.counts import GOLD, PREDICTED, Triple
from mwebench.metrics import BY_CATEGORY
from mwebench.report import Report, Score

_SECTIONS = {
    "MWE continuity (partition of Global)": {
        "continuous": "Continuous",
        "discontinuous": "Discontinuous",
    },
    "Number of tokens (partition of Global)": {
        "multi_token": "Multi-token",
        "single_token": "Single-token",
    },
    "Whether seen in train (partition of Global)": {
        "seen": "Seen-in-train",
        "unseen": "Unseen-in-train",
    },
    "Whether identical to train (partition of Seen-in-train)": {
        "variant": "Variant-of-train",
        "identical": "Identical-to-train",
    },
}


def official_text(reports: Sequence[Report]) -> str:
    lines = [line for report in reports if not report.task.pooled for line in _parseme(report)]
    if pooled := [report for report in reports if report.task.pooled]:
        lines.append("Settings\tLanguages\tF1 Score (Macro)")
        for report in pooled:
            groups = [*report.languages.items(), (",".join(report.languages), report.scores)]
            setting = report.setting or "none"
            lines += [f"{setting}\t{name}\t{scores['macro'].f1}" for name, scores in groups]
    return "".join(f"{line}\n" for line in lines)


def _parseme(report: Report) -> Iterator[str]:
    figures = _Figures(report)
    yield "## Global evaluation"
    yield f"* MWE-based: {figures.score('mwe')}"
    yield f"* Tok-based: {figures.score('token')}"
    yield ""
    categories = {
        m: m.removeprefix(BY_CATEGORY) for m in report.scores if m.startswith(BY_CATEGORY)
    }
    sections = {"Per-category evaluation (partition of Global)": categories} | _SECTIONS
    for title, names in sections.items():
        if not all(metric in report.scores for metric in names):
            continue
        yield f"## {title}"
        for metric, name in names.items():
            if len(report.languages) > 1 and not figures.averaged(metric):
                continue
            yield f"* {name}: MWE-proportion: {figures.proportions(metric)}"
            yield f"* {name}: MWE-based: {figures.score(metric)}"
            if metric in categories:
                yield f"* {name}: Tok-based: {figures.score(f'token:{name}')}"
        yield ""


class _Figures:
    """The figures of one language's `results.txt`, or of `ave-results.txt` for several."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.single = len(report.languages) == 1

    def averaged(self, metric: str) -> list[Mapping[str, Score]]:
        return [
            scores for scores in self.report.languages.values() if _counts(scores, metric)[GOLD]
        ]

    def score(self, metric: str) -> str:
        precision, recall, f1 = (f"{value or 0:.4f}" for value in self.report.scores[metric][:3])
        if not self.single:
            return f"P={precision} R={recall} F={f1}{self._coverage(metric)}"
        correct, predicted, gold = _counts(self.report.scores, metric)
        return f"P={correct}/{predicted}={precision} R={correct}/{gold}={recall} F={f1}"

    def proportions(self, metric: str) -> str:
        whole = "seen" if metric in {"variant", "identical"} else "mwe"
        parts = []
        for name, side in (("gold", GOLD), ("pred", PREDICTED)):
            pairs = [
                (_counts(scores, metric)[side], _counts(scores, whole)[side])
                for scores in ([self.report.scores] if self.single else self.averaged(metric))
            ]
            # The official average is that of each language's whole percentages.
            shares = [int(f"{part / (total or 1):.0%}"[:-1]) for part, total in pairs]
            if self.single:
                parts.append(f"{name}={pairs[0][0]}/{pairs[0][1]}={shares[0]}%")
            else:
                parts.append(f"{name}={sum(shares) / len(shares):.4f}%")
        return " ".join(parts) + ("" if self.single else self._coverage(metric))

    def _coverage(self, metric: str) -> str:
        of = self.report.benchmark_languages or len(self.report.languages)
        return f"  @({len(self.averaged(metric))}/{of})"


def _counts(scores: Mapping[str, Score], metric: str) -> Triple:
    return scores[metric].counts[0] if metric in scores else (0, 0, 0)
