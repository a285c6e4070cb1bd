"""From the decks that a journal holds to a result, and to whether its benchmark may stop."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from meldzoo.arena.duplicate import Duel, lineups
from meldzoo.arena.journal import Journal
from meldzoo.arena.plan import Names, Plan
from meldzoo.arena.results import Difference, Pair, Rating, Result
from meldzoo.arena.statistics import (
    Interval,
    Samples,
    decks_to_settle,
    mean_and_interval,
    rate_and_interval,
    ratings,
    sequential_critical_value,
)
from meldzoo.envs import spec

FEWEST_TO_SETTLE = 10
FEW_DIFFERING = 30  # Decks. Two agents that seldom differ have the margin 0 on all the others.
SWING = 2  # In rewards, each about a typical deal's margin: what one differing move can turn a deck by.

Duels = Mapping[Names, Duel]


def summarised(journal: Journal, going_on: Sequence[Names]) -> Result:
    """The pairs that are not `going_on` have had an agent fail. They are listed, but not rated beside the others."""
    plan = journal.plan
    decks = next((check for check in plan.interim_checks() if is_settled(journal, going_on, check)), plan.deals)
    duels = {pair: journal.duel(pair, decks) for pair in plan.pairs if journal.decks(pair) >= 2}
    pairs = [pair_of(plan, names, duel) for names, duel in duels.items()]
    rated = _ratings(plan, {pair: duel for pair, duel in duels.items() if pair in going_on} or duels)
    faults, answers, refusals = (_by_agent(duels, count) for count in ("faults", "answers", "refusals"))
    first_faults, clocks = dict[str, str](), dict[str, np.ndarray]()
    for names, duel in duels.items():
        for at, name in enumerate(names):
            first_faults[name] = first_faults.get(name) or duel.first_faults[at]
            clocks[name] = clocks.get(name, 0) + duel.clock[at]
    fault_notes = [
        f"{plan.on_fault} made {count:,} of the {clocks[name][0]:,.0f} moves of {name}. "
        f"The first fault: {first_faults[name]}"
        for name, count in faults.items()
    ]
    notes = plan.notes + [
        f"{name} plays as in release 0.3, under which its decks were begun." for name in plan.bold_levels
    ]
    return Result(
        plan.variant,
        plan.rules,
        plan.seed,
        pairs,
        rated,
        list(duels.values()),
        partnerships={name: (first, second) for name, (first, second) in plan.partnerships.items()},
        notes=[*_cut_off_notes(plan, pairs), *notes, *fault_notes, *_stopping_notes(plan, pairs, decks)],
        differences=_differences(plan, duels) if plan.against else [],
        anchor=plan.anchor if any(each.agent == plan.anchor for each in rated) else None,
        version=plan.version,
        hashes={file: digest for _, hashes in sorted(plan.hashes.items()) for file, digest in hashes.items()},
        faults=faults,
        answers=answers,
        refusals=refusals,
        seconds_per_move={name: float(seconds / moves) for name, (moves, seconds) in clocks.items() if moves},
    )


def is_settled(journal: Journal, pairs: Sequence[Names], decks: int) -> bool:
    """Whether, over the first so many decks, each pair is known as well as the plan asks."""
    plan = journal.plan
    if not plan.may_stop_early or any(journal.decks(pair) < decks for pair in pairs):
        return False
    return bool(pairs) and all(is_known(pair_of(plan, pair, journal.duel(pair, decks)), plan) for pair in pairs)


def is_known(pair: Pair, plan: Plan) -> bool:
    low, high = pair.best_interval
    is_precise = plan.precision is not None and (high - low) / 2 <= plan.precision
    return is_precise or (plan.until_clear and not pair.within_noise)


def pair_of(plan: Plan, names: Names, duel: Duel) -> Pair:
    """One test names the winner: by the matches won, or else by the adjusted margin, or else by the plain one."""
    is_match, points = plan.rules["match"], _margin(plan, duel.margins)
    wins = rate_and_interval(duel.wins, sequential=plan.until_clear)
    adjusted = None if duel.adjusted is None else _margin(plan, duel.adjusted)
    leads = duel.wins - 0.5 if is_match else duel.margins if duel.adjusted is None else duel.adjusted
    low, high = np.subtract(wins[1], 0.5) if is_match else (adjusted or points)[1]
    within_noise = bool(low <= 0 <= high)
    needed = decks_to_settle(leads) if within_noise else None
    if needed is not None and needed <= len(leads):  # A few sweeps have no spread to go by.
        needed = max(2 * len(leads), FEWEST_TO_SETTLE)
    counts = int(duel.cut_off.sum()), int(duel.faults.sum())
    return Pair(*names, len(leads), *points, *wins, within_noise, needed, is_match, *counts, *adjusted or ())


def _by_agent(duels: Duels, count: str) -> dict[str, int]:
    """The sums of one of the duels' counts, but for those that are 0."""
    sums = Counter[str]()
    for names, duel in duels.items():
        sums.update(dict(zip(names, getattr(duel, count).sum(axis=1).tolist(), strict=True)))
    return dict(+sums)


def _margin(plan: Plan, margins: Samples) -> tuple[float, Interval]:
    """The interval allows for rare large margins if few decks differ, or if a narrow interval stops the benchmark."""
    is_sparse = 0 < np.count_nonzero(margins.round(9)) < min(FEW_DIFFERING, len(margins) / 2)
    swing = SWING * spec(plan.variant).points_per_reward if plan.may_stop_early or is_sparse else 0
    return mean_and_interval(margins, sequential=plan.until_clear, swing=swing)


def _differences(plan: Plan, duels: Duels) -> list[Difference]:
    found = []
    for ((a, _), first), ((b, _), second) in combinations(duels.items(), 2):
        decks = min(len(first.margins), len(second.margins))
        found.append(Difference(a, b, *_margin(plan, first.margins[:decks] - second.margins[:decks])))
    return found


def _ratings(plan: Plan, duels: Duels) -> list[Rating]:
    """Over the decks that all the pairs have played."""
    if not duels:
        return []
    names, decks = sorted({name for pair in duels for name in pair}), min(len(duel.wins) for duel in duels.values())
    pairs, wins = [(names.index(a), names.index(b)) for a, b in duels], [duel.wins[:decks] for duel in duels.values()]
    anchor, found = names.index(plan.anchor) if plan.anchor in names else None, []
    for name, rating in zip(names, ratings(pairs, np.array(wins), len(names), anchor), strict=True):
        tallies = np.mean([duel.tallies[pair.index(name)] for pair, duel in duels.items() if name in pair], axis=0)
        found.append(Rating(name, *rating, spec(plan.variant).definition.play_figures(tallies.tolist())))
    return sorted(found, key=lambda each: -round(each.rating, 6))


def _cut_off_notes(plan: Plan, pairs: list[Pair]) -> list[str]:
    if not (unfinished := sum(pair.unfinished for pair in pairs)):
        return []
    matches = sum(pair.deals for pair in pairs) * len(lineups(spec(plan.variant).sides))
    return [cut_off_note(f"{unfinished:,} of the {matches:,}", plan.rules["max_deals"])]


def cut_off_note(how_many: str, max_deals: int) -> str:
    return (
        f"{how_many} matches were cut off at max_deals={max_deals}, before a side had won. "
        "Each counts for the side that was ahead."
    )


def _stopping_notes(plan: Plan, pairs: list[Pair], decks: int) -> list[str]:
    notes = []
    if (played := sum(pair.deals for pair in pairs)) < decks * len(plan.pairs):
        notes.append(f"The benchmark is not finished: it has {played:,} of its {decks * len(plan.pairs):,} decks.")
    elif plan.may_stop_early and (unknown := sum(not is_known(pair, plan) for pair in pairs)):
        notes.append(
            f"At the limit of {decks:,} decks, {unknown} of the pairs were not yet known as well as was asked."
        )
    if plan.until_clear:
        width = sequential_critical_value(decks) / 1.96
        notes.append(
            f"The margins' intervals allow for stopping at any time, so are at least {width:.1f} times as wide."
        )
    return notes
