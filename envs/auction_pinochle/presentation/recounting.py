"""How the bid stands, melds by name, and a deal's score line by line."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from meldzoo.envs.auction_pinochle.rules.melds import MELD_TABLE, SINGLES, count_melds
from meldzoo.envs.auction_pinochle.rules.options import BY_MULTIPLE, MULTIPLES
from meldzoo.envs.auction_pinochle.rules.scoring import buried_points, meld_is_saved, total_of
from meldzoo.envs.auction_pinochle.rules.state import (
    A_TRICK,
    FOR_TRICKS,
    FORFEITED,
    NO_SUIT,
    PLAYING,
    SET_BACK,
    declarers,
    has_widow,
)
from meldzoo.envs.core.cards import SUIT_NAMES
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import NOBODY, State
from meldzoo.envs.core.tabletop import Item, Recount
from meldzoo.envs.tricks.presentation import last_trick_told, meld_name, trick_items

MADE, SET = "The bid is made", "The bid is set"


def standing(state: State, seat: int) -> list[str]:
    """It says that the bid is made only once no later trick can change that."""
    if state.to_move == NOBODY:
        return [SET if state.last_score[declarers(state), SET_BACK] else MADE]
    if state.phase != PLAYING:
        return []
    side, knows_buried = declarers(state), seat == state.declarer or not has_widow(state)
    tricks = int(state.trick_points[side] + buried_points(state) * knows_buried)
    if total_of(state, side, tricks) >= state.bid:
        return [MADE]
    before_buried = ", without the buried cards" * (not knows_buried)
    if (short := state.bid - state.melds[side] - tricks) > 0 and short >= state.min_tricks - tricks:
        return [f"{scaled(short)} short of the bid{before_buried}"]
    if tricks < state.min_tricks:
        needed = f"{scaled(state.min_tricks)} needed in tricks"
        return [f"{scaled(state.min_tricks - tricks)} short of the {needed}{before_buried}"]
    return [f"The bid needs {'a trick' if state.meld_needs == A_TRICK else 'points in a trick'}, to save the meld"]


def melds_shown(state: State, seat: int) -> list[tuple[str, int]]:
    table, found = state.meld_table, list[tuple[str, int]]()
    for key, place, times in _held(tuple(state.shown[seat].tolist()), max(0, int(state.trump)), bool(table.run_extras)):
        name = meld_name(key, times)
        if key == "royal_marriage" and table.run_extras and any("run" in each for each, _ in found):
            name = f"{times} spare king{'s' * (times > 1)} or queen{'s' * (times > 1)} of trumps"
        found.append((name, int(times * (table.multiples[place] if place else table[key]))))
    return found


@lru_cache
def _held(hand: tuple[int, ...], trump: int, run_extras: bool) -> list[tuple[str, tuple[int, int] | None, int]]:
    """Each meld with its place in the table, and how often the rules count it when it alone is worth 1."""
    places: dict[str, tuple[int, int] | None] = {
        prefix + key: (meld, times) for meld, key in enumerate(BY_MULTIPLE) for times, prefix in enumerate(MULTIPLES, 1)
    }
    found = []
    for key, place in (places | dict.fromkeys(SINGLES)).items():
        table = np.zeros(1, MELD_TABLE)
        table["run_extras"] = run_extras
        table["multiples" if place else key][(0, *(place or ()))] = 1
        if times := int(count_melds(hand, trump, table[0])[0]):
            found.append((key, place, times))
    return found


def recount(state: State, events: Sequence[Event], seat: int) -> Recount:
    sides, is_played_out, items = int(state.sides), not state.hand[: state.seats].any(), list[Item]()
    for side in range(sides):
        melds = [
            Item(side, name.capitalize() + f" (seat {each})" * bool(sides < state.seats), points)
            for each in range(side, state.seats, sides)
            for name, points in melds_shown(state, each)
        ]
        uncounted = int(state.melds[side]) - sum(item.points for item in melds)
        items += melds + [Item(side, f"A meld under {scaled(state.min_meld)} does not count", uncounted)] * bool(
            uncounted
        )
    items += trick_items(events, sides, state.counters, state.last_trick_points)
    if is_played_out and buried_points(state):
        items.append(Item(int(declarers(state)), "In the buried cards", int(buried_points(state))))
    for side, score in enumerate(state.last_score[:sides].tolist()):
        why = "A side that is set scores nothing" if score[SET_BACK] else _why_forfeited(state, side, score[FOR_TRICKS])
        items += [Item(side, why, score[FORFEITED])] * bool(score[FORFEITED])
        items += [Item(side, "Set back by the bid", score[SET_BACK])] * bool(score[SET_BACK])
    trumps = "" if state.trump == NO_SUIT else f", in {SUIT_NAMES[state.trump]}"
    contract = f"Seat {state.declarer} declared at {scaled(state.bid)}{trumps}."
    return Recount([contract, _outcome(state, events, is_played_out), *last_trick_told(events)], items)


def _why_forfeited(state: State, side: int, tricks: int) -> str:
    if tricks < state.min_tricks:
        return f"With under {scaled(state.min_tricks)} in tricks, nothing counts"
    return f"With no {'trick' if state.meld_needs == A_TRICK else 'points in tricks'}, the meld is lost"


def _outcome(state: State, events: Sequence[Event], is_played_out: bool) -> str:
    side = int(declarers(state))
    meld, tricks = int(state.melds[side]), int(state.trick_points[side] + buried_points(state))
    if is_played_out:
        if not state.last_score[side, SET_BACK]:
            return f"{MADE}, with {scaled(total_of(state, side, tricks))}."
        if tricks < state.min_tricks or (meld + tricks >= state.bid and not meld_is_saved(state, side)):
            return f"{SET}. {_why_forfeited(state, side, tricks)}."
        short = state.bid - meld - tricks
        return f"{SET}: {scaled(meld)} in meld and {scaled(tricks)} in tricks are {scaled(short)} short."
    if state.trump == NO_SUIT:
        return f"{SET}, since the declarer had no marriage and so could name no trumps."
    if any(event["kind"] == "concede" for event in events):
        return f"{SET}, since the declarer conceded. The others score their melds."
    if meld < state.min_meld:
        return f"{SET} without play, since its side's meld is under {scaled(state.min_meld)}."
    return (
        f"{SET} without play: {scaled(meld)} in meld and all {scaled(state.deal_points)} in tricks would not reach it."
    )
