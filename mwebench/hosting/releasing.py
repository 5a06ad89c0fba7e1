"""Once a task is over, copy its gold and results into the ordinary store."""

from dataclasses import replace

from mwebench.base.faults import listed, refusal
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PhaseResults
from mwebench.hosting.scoring import evaluate_again, require_current
from mwebench.results.drafts import draft
from mwebench.results.entry import Draft
from mwebench.results.store import Store
from mwebench.stats.resampling import Resampling


def release(competition: Competition, overwrite: bool) -> list[str]:
    """Save the submissions that count, with their gold, and say what became of each.

    An entry of an earlier release that no longer counts is removed, or it would still be ranked.
    """
    phases = competition.rules.phases
    if running := [phase.name for phase in phases if competition.now() < phase.closes]:
        cause = f"not every phase has ended ({listed(running)})"
        raise refusal(cause, "Release the gold after the last phase.")
    golds, drafts, earlier = require_current(competition), [], []
    teams = {one.team for one in competition.submissions()}
    for phase in phases:
        ours = {gold.hashes.words for gold in golds[phase.name].golds.values()}
        for there in Store().listing(competition.board(phase), ()):
            if ours.isdisjoint(hashes.words for hashes in there.hashes.values()):
                cause = f"the store has results of {competition.benchmark.name} on other text"
                raise refusal(cause, "Remove them, or name another store with MWEBENCH_DB.")
            team = there.name.removesuffix(f" ({there.system.get('track')})")
            if "task_languages" in there.system and team in teams:
                earlier.append((there.board, there.name))
        results = PhaseResults(competition, phase)
        for submission, public in results.public_entries().items():
            evaluation = evaluate_again(competition, results.entries[submission], golds[phase.name])
            entry, files = draft(public.name, evaluation, Resampling(), public.system)
            # The board is named after the phase, which must not be taken for another split.
            declaration = entry.declaration if phase.name == evaluation.split else None
            drafts.append(Draft(replace(entry, board=public.board, declaration=declaration), files))
    counted = {(entry.board, entry.name) for entry, _ in drafts}
    stale = [key for key in earlier if key not in counted]
    if stale and not overwrite:
        cause = f"an earlier release saved {listed(name for _, name in stale)}, now outdated"
        raise refusal(cause, "Add --replace to bring the release up to date.")
    said = Store().save(drafts, overwrite, as_seed=False)
    for board, name in stale:
        Store().remove(board, name)
        said.append(f"Removed {name} from {board}: an earlier release saved it.")
    return said
