"""A text is one language, whatever code the user gave it each time, or none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.tasks.gold import Hashes


def common_names(golds: Sequence[Mapping[str, Hashes]]) -> list[dict[str, str]]:
    """For each system with one language, the code that most systems give to its words."""
    codes: dict[str, Counter[str]] = defaultdict(Counter)
    for hashes in golds:
        for code, found in hashes.items():
            codes[found.words][code] += code != UNKNOWN_LANGUAGE
    return [
        {code: codes[found.words].most_common(1)[0][0] for code, found in hashes.items()}
        if len(hashes) == 1
        else {}
        for hashes in golds
    ]
