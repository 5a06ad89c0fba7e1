"""Publish the results of the phases that have ended, as a static site."""

from pathlib import Path

from mwebench.base.faults import refusal
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PublicCatalogue
from mwebench.hosting.scoring import require_current
from mwebench.render.site import write_site


def publish(competition: Competition, out: Path) -> Path:
    """Write a ranking for each phase, track and headline metric, and give the first page."""
    require_current(competition)
    catalogue, benchmark = PublicCatalogue(competition), competition.benchmark
    boards = [
        competition.board(phase)
        for phase in reversed(competition.rules.phases)
        if competition.now() >= phase.closes and catalogue.index(split=phase.name)
    ]
    if not boards:
        raise refusal("no phase with submissions has ended", "Publish once one has.")
    name, about = benchmark.title or benchmark.name, competition.rules.description.strip()
    return write_site(catalogue, out, name, about, hosted=True, boards=boards)
