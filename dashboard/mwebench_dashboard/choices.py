"""The choices that several pages offer: a board, an entry and a metric."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from mwebench.results.catalogue import SHIPPED_PREFIX, Key, boards_of, key_of
from mwebench.results.entry import Board, Entry
from mwebench.stats.metrics import Metrics
from mwebench_dashboard import address, server, widgets

USUAL_BENCHMARK = "parseme-1.2"
_OF_A_BENCHMARK = ("split", "metric", "lang", "track", "language", "kind", "slice", "category")


def board(places: Sequence[Any], keys: Sequence[Key], entry_key: str = "") -> Board:
    """One of the entries' boards: by default, one that has the entry wished for as `entry_key`."""
    boards = boards_of(keys)
    if not boards:
        hosted = "No scores are public yet. The Rules page says when they will be."
        usual = "Nothing is here yet. Score a file, and save the result."
        raise widgets.NothingToShow(hosted if server.hosts_a_task() else usual)
    scored = server.scored_keys()
    wishes = set(address.wished(entry_key))
    named = boards_of(key for key in scored if wishes and wishes.intersection(spellings(key)))
    likely = [*named, *boards_of(scored), *boards]
    usual_ones = (one for one in named or boards_of(scored) if one.benchmark == USUAL_BENCHMARK)
    benchmark = address.choose(
        places[0],
        "Benchmark",
        "benchmark",
        dict.fromkeys(one.benchmark for one in boards),
        default=next(usual_ones, likely[0]).benchmark,
        resets=(*_OF_A_BENCHMARK, "lemma"),
    )
    return address.choose(
        places[1],
        "Phase" if server.hosts_a_task() else "Split",
        "split",
        [one for one in boards if one.benchmark == benchmark],
        lambda one: one.split,
        next(one for one in likely if one.benchmark == benchmark),
    )


def scored_entries(places: Sequence[Any], entry_key: str) -> list[Entry]:
    """The chosen board's entries that have predictions and scores, best first."""
    return server.scored(board(places, server.scored_keys(), entry_key))


def spellings(key: Key) -> list[str]:
    """How links name an entry. The first still means it after a namesake is saved."""
    shipped = SHIPPED_PREFIX + key.name
    both = [shipped, key.name] if key.origin == "shipped" else [key.name, shipped]
    return [*both, f"{key.name} (shipped)"]


def labels(entries: Sequence[Entry]) -> dict[Key, str]:
    """Names, with the origin of a shipped entry that has a stored namesake."""
    uses = Counter(one.name for one in entries)
    return {
        key_of(one): one.name
        if uses[one.name] == 1 or one.origin == "stored"
        else f"{one.name} ({one.origin})"
        for one in entries
    }


def entry(place: Any, label: str, entries: Sequence[Entry], default: Entry | None = None) -> Entry:
    names = labels(entries)
    shipped = {key.name for key in names if key.origin == "shipped"}

    def spelt(one: Entry) -> list[str]:
        # A stored copy that hides its shipped original answers to that one's links.
        is_namesake = one.origin == "stored" and one.name in shipped
        return [one.name] if is_namesake else spellings(key_of(one))

    return address.choose(
        place, label, label.lower(), entries, lambda one: names[key_of(one)], default, spelt
    )


def metric(place: Any, metrics: Metrics, options: Iterable[str], default: str) -> str:
    """A link may name it by its title, or as the command line does."""
    return address.choose(
        place,
        "Metric",
        "metric",
        options,
        metrics.title,
        default,
        lambda name: [metrics.title(name), name],
    )


def system_page(one: Entry) -> str:
    """The address of an entry's page, relative to any other page."""
    return "system?" + urlencode({**one.board._asdict(), "system": spellings(key_of(one))[0]})
