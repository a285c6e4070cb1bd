"""What each bid says, and which bids a hand may truthfully make.

The messages take up the ten bids from the lowest on, as far as those rise in tens. Usually they are 500 to 590.
"""

from typing import NamedTuple

from meldzoo.envs.auction_pinochle.rules.actions import BID, FIRST, PASS, VERB
from meldzoo.envs.auction_pinochle.rules.bags import Bag, times_held
from meldzoo.envs.auction_pinochle.rules.melds import AROUND, CARDS_OF, MELDS, PINOCHLE, couple, married_suits
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, bid_at, partner_of
from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State

MEANINGS = ("asks", "aces", "meld", "double aces", "plays")
(
    ASKS,  # I want to name trumps: tell me your meld.
    ACES,  # Aces around, and less meld than a meld bid needs.
    MELD,
    DOUBLE_ACES,
    PLAYS,  # I mean to play it.
) = range(len(MEANINGS))

MESSAGES, FIRST_IN_FIFTIES = 10, 600
A_STEP, LEAST_STEPS, ROUNDING = 100, 2, 20  # A step shows 100 meld, and 180 may be shown as 200.
NO_LIMIT = 1 << 30


class Message(NamedTuple):
    meaning: int
    meld: int  # That which it shows, or 0.
    or_more: bool  # No larger meld could have been shown.


class Told(NamedTuple):
    """All that a seat's bids have said."""

    shown: Message  # Its one message about its meld. If it has sent none, the meaning is NOBODY.
    has_asked: bool
    means_to_play: bool
    last: int  # The meaning of its last bid, or NOBODY.


@compiled
def first_level(state: State) -> int:
    return (state.min_bid - bid_at(state, 0)) // 10


@compiled
def end_of_messages(state: State) -> int:
    """The level of the lowest bid that is no message."""
    return min(first_level(state) + MESSAGES, (FIRST_IN_FIFTIES - bid_at(state, 0)) // 10)


@compiled
def plain_meld(state: State, hand: Bag) -> int:
    """With no suit as trumps, so that a run counts only its marriage."""
    points = 0
    for meld in range(PINOCHLE, MELDS):
        points += state.meld_table.multiples[meld, times_held(hand, CARDS_OF[0, meld])]
    for suit in range(4):
        points += state.meld_table.marriage * times_held(hand, couple(suit))
    return points


@compiled
def message_of(state: State, level: int, level_before: int, has_shown: bool) -> Message:
    """`level_before` is that of the last bid, or NOBODY. A jump from a seat that `has_shown` its meld only asks."""
    first, end = first_level(state), end_of_messages(state)
    if level >= end:
        return Message(PLAYS, 0, False)
    if level_before != NOBODY:
        steps = level - level_before
        is_meld = steps >= LEAST_STEPS and not has_shown
        return Message(MELD if is_meld else ASKS, A_STEP * steps * is_meld, level == end - 1)
    steps = level - first
    if steps == MESSAGES - 1:
        return Message(DOUBLE_ACES, 1 * state.meld_table.multiples[PINOCHLE + 1, 2], True)
    if steps >= LEAST_STEPS:
        return Message(MELD, A_STEP * steps, level == min(end - 1, first + MESSAGES - 2))
    return Message(ACES if steps else ASKS, state.meld_table.multiples[PINOCHLE + 1, 1] * steps, False)


@compiled
def told_by(state: State, seat: int) -> Told:
    shown, has_asked, means_to_play, last, level_before = Message(NOBODY, 0, False), False, False, NOBODY, NOBODY
    for level in range(first_level(state), state.next_level):
        if state.bidders[level] == seat:
            message = message_of(state, level, level_before, shown.meaning != NOBODY)
            last = message.meaning
            has_asked, means_to_play = has_asked or last == ASKS, means_to_play or last == PLAYS
            if last != ASKS and last != PLAYS:
                shown = message
        if state.bidders[level] != NOBODY:
            level_before = level
    return Told(shown, has_asked, means_to_play, last)


@compiled
def last_level(state: State) -> int:
    return state.next_level - 1 if state.bid else NOBODY


@compiled
def is_true(state: State, message: Message, hand: Bag) -> bool:
    if message.meaning == DOUBLE_ACES:
        return times_held(hand, AROUND) >= 2
    if message.meaning == ACES:
        return times_held(hand, AROUND) >= 1 and plain_meld(state, hand) < A_STEP * LEAST_STEPS
    if message.meaning == MELD:
        beyond = NO_LIMIT if message.or_more else message.meld + A_STEP
        return message.meld - ROUNDING <= plain_meld(state, hand) < beyond
    return married_suits(hand) != 0


@compiled
def must_answer(state: State) -> bool:
    """The partner has asked and is still in the auction, and the seat to move has a meld and the room to show it."""
    seat, partner = state.to_move, partner_of(state, state.to_move)
    return (
        not has(state.passed, partner)
        and told_by(state, partner).has_asked
        and last_level(state) + LEAST_STEPS < end_of_messages(state)
        and told_by(state, seat).shown.meaning == NOBODY
        and plain_meld(state, state.hand[seat]) >= A_STEP * LEAST_STEPS
    )


@compiled
def allows(state: State, action: int, has_shown: bool, is_answering: bool) -> bool:
    """Whether a legal action keeps to the convention. The last two are as `told_by` and `must_answer` have them."""
    if state.phase != BIDDING:
        return True
    if VERB[action] == PASS:
        return not is_answering
    level = action - FIRST[BID]
    message = message_of(state, level, last_level(state), has_shown)
    is_second_jump = message.meaning == ASKS and level > state.next_level
    if is_second_jump or (is_answering and message.meaning != MELD):
        return False
    return is_true(state, message, state.hand[state.to_move])
