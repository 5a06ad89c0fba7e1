"""Find a corrected file's examples in the file as it was, so that predictions can follow them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from difflib import get_close_matches

from mwebench.base.faults import quoted, refusal


def earlier_places(before: Sequence[tuple[str, str]], now: Sequence[tuple[str, str]]) -> list[int]:
    """For each example, its place before some were removed, moved or respelt.

    An example is its text, and a hint that tells apart those with the same text.
    """
    places: dict[int, int] = {}
    left = dict(enumerate(before))
    for width in (2, 1):
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for place, example in reversed(left.items()):
            alike[example[:width]].append(place)
        for at, example in enumerate(now):
            if at not in places and alike[example[:width]]:
                places[at] = alike[example[:width]].pop()
                del left[places[at]]
    for at, (text, _) in enumerate(now):
        if at not in places:
            texts = {old: place for place, (old, _) in reversed(left.items())}
            if not (closest := get_close_matches(text, texts, 1)):
                raise refusal(f"it has no prediction for the new text {quoted(text)}")
            places[at] = texts[closest[0]]
            del left[places[at]]
    return [places[at] for at in range(len(now))]
