"""A report as PARSEME's own script prints it."""

from collections.abc import Iterator, Mapping

from mwebench.stats.counts import GOLD, PREDICTED, Tally
from mwebench.stats.metrics import BY_CATEGORY
from mwebench.stats.scores import Score, official_average
from mwebench.tasks.interface import Scored

_LINKS = {"link": "Link-based", "link_strong": "Strong links", "link_weak": "Weak made strong"}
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


def parseme_lines(report: Scored) -> Iterator[str]:
    figures = _Figures(report)
    yield "## Global evaluation"
    yield f"* MWE-based: {figures.score('mwe')}"
    yield f"* Tok-based: {figures.score('token')}"
    for metric, name in _LINKS.items():
        if metric in report.scores:
            yield f"* {name}: {figures.score(metric)}"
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

    def __init__(self, report: Scored) -> None:
        self.report = report
        self.single = len(report.languages) == 1

    def averaged(self, metric: str) -> list[Mapping[str, Score]]:
        """The scores of the languages that have gold in the slice."""
        found = self.report.languages.values()
        return [scores for scores in found if scores.get(metric, Score()).f1 is not None]

    def score(self, metric: str) -> str:
        score = self.report.scores[metric]
        if not self.single:
            score = official_average([scores[metric] for scores in self.averaged(metric)])
        precision, recall, f1 = (f"{value or 0:.4f}" for value in score[:3])
        for correct, found, predicted, gold in score.counts:
            precision, recall = f"{correct}/{predicted}={precision}", f"{found}/{gold}={recall}"
        return f"P={precision} R={recall} F={f1}{self._coverage(metric)}"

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
        return " ".join(parts) + self._coverage(metric)

    def _coverage(self, metric: str) -> str:
        if self.single:
            return ""
        of = self.report.benchmark_languages or len(self.report.languages)
        return f"  @({len(self.averaged(metric))}/{of})"


def _counts(scores: Mapping[str, Score], metric: str) -> Tally:
    return scores[metric].counts[0] if metric in scores else Tally()
