"""Version 1 of Pinochle's features: those of version 0, with more for declarations, for the draw and for a match."""

import numpy as np

from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, extended
from meldzoo.envs.core.match_features import RACE, best_rival, note_opening, note_race
from meldzoo.envs.core.state import NO_CARD, NOBODY, Ints, State, States, side_of, stock_size
from meldzoo.envs.pinochle.features import v0
from meldzoo.envs.pinochle.features.counting import chances_to_declare, melds_waiting
from meldzoo.envs.pinochle.features.v0 import HUNDREDTH, prospect
from meldzoo.envs.pinochle.rules.actions import DIX, FIRST_MELD, PASS
from meldzoo.envs.pinochle.rules.cards import POINTS, holds, minus, plus
from meldzoo.envs.pinochle.rules.declaring import declarable, declare_dix, declare_meld, usable
from meldzoo.envs.pinochle.rules.melds import MARRIAGES, MELDS, NEEDS, TYPES
from meldzoo.envs.pinochle.rules.state import DECLARING, FOLLOWING, FREE_PLAY, concealed, unseen
from meldzoo.envs.tricks.cards import KING, RANKS, nine_of, suit_of

# A marriage is about its king, which tells a network its suit.
ACTION_CARDS = v0.ACTION_CARDS.copy()
ACTION_CARDS[FIRST_MELD : FIRST_MELD + MARRIAGES] = KING + RANKS * np.arange(MARRIAGES)

POSITION_FEATURES = extended(
    v0.POSITION_FEATURES,
    "best_waiting",  # The best meld that the seat could declare,
    "waiting",  # and how many it could.
    "upcard_worth",  # What the upcard would add to the seat's melds and prospects.
    "last_draw",  # The loser of this trick gets the upcard.
    ("match_opening", RACE),  # By the scores before the deal,
    ("match_now", RACE),  # and by those now, with the melds that wait for a trick.
)
ACTION_FEATURES = extended(
    v0.ACTION_FEATURES,
    "leads",
    "overtakes_for",  # The best meld that taking this trick from the opponent lets the seat declare.
    "reveals",  # The concealed cards that a declaration lays, over 4.
    "counts_out",  # In a match, it takes the side to the target.
)


@compiled
def worth_of_melds(state: State, extra: int, hidden: int) -> tuple[float, float]:
    """With the bag `extra` added to the hand: the melds that are complete and undeclared, and the prospects."""
    complete = prospects = 0.0
    for meld in range(MELDS):
        ready = plus(usable(state, state.to_move, TYPES[meld]), extra)
        worth = prospect(state, meld, ready, hidden, chances_to_declare(state) - 1)
        if holds(ready, NEEDS[state.trump, meld]):
            complete += worth
        else:
            prospects += worth
    return complete, prospects


@compiled
def note_declaration(state: State, after: State, action: int, position: FeatureRecord, out: FeatureRecord) -> None:
    """Version 0 fills most of these fields for cards alone."""
    seat = state.to_move
    if action == DIX:
        declare_dix(after, seat)
        out.declared, out.rank[state.upcard % RANKS] = state.dix_value * HUNDREDTH, 1
    elif action != PASS:
        declare_meld(after, seat, action - FIRST_MELD)
    complete, prospects = worth_of_melds(after, 0, unseen(state, seat))
    out.complete_lost, out.prospects_lost = position.complete - complete, position.prospects - prospects
    best, waiting = melds_waiting(after, declarable(after, seat), after.hand[seat])
    out.best_meld, out.melds_waiting = best * HUNDREDTH, waiting * 0.5
    out.dix_kept = has(concealed(after, seat), nine_of(state.trump))
    out.reveals = size(minus(after.laid[seat], state.laid[seat])) * 0.25
    out.counts_out = after.winner != NOBODY


@compiled
def note_match(state: State, out: FeatureRecord) -> None:
    side, rival = side_of(state, state.to_move), best_rival(state, state.scores)
    note_opening(state, out.match_opening)
    note_race(
        state, state.scores[side] + state.pending[side], state.scores[rival] + state.pending[rival], out.match_now
    )


@compiled
def points_with(state: State, card: int) -> int:
    points = POINTS[card]
    for seat in range(state.seats):
        points += 0 if state.trick[seat] == NO_CARD else POINTS[state.trick[seat]]
    return points


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    v0.compute_features(state, actions, position, by_action, spare)
    seat, side = state.to_move, side_of(state, state.to_move)
    if state.phase != FOLLOWING:
        best, waiting = melds_waiting(state, declarable(state, seat), state.hand[seat])
        position.best_waiting, position.waiting = best * HUNDREDTH, waiting * 0.5
        position.last_draw = stock_size(state) == 1
        if state.upcard != nine_of(suit_of(state.upcard)):
            complete, prospects = worth_of_melds(state, 1 << state.upcard, unseen(state, seat))
            position.upcard_worth = complete + prospects - position.complete - position.prospects
    if state.match:
        note_match(state, position)
    for index, action in enumerate(actions):
        out = by_action[index]
        if state.phase == DECLARING:
            spare[0] = state
            note_declaration(state, spare[0], action, position, out)
            continue
        out.leads = state.taker == NOBODY
        if state.phase == FREE_PLAY and not out.leads:
            out.overtakes_for = out.takes * out.best_meld
        if state.match and state.scores[side] + state.pending[side] + points_with(state, action) >= state.target:
            out.counts_out = out.holds_up
