"""The course of a trick, for any state that has `trick_fields`.

A hand is passed as the set of cards that it holds. Higher bits are ignored, so a game may keep its copies there.
"""

from typing import Any

from meldzoo.envs.core.bits import has, lowest
from meldzoo.envs.core.events import COMMON_KINDS, Log, log_card, log_event
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, NO_CARD, NOBODY, State, left_of, side_of
from meldzoo.envs.tricks.cards import EVERY_CARD, suit_of
from meldzoo.envs.tricks.following import beating, duty

# A game's own refusals and kinds of event are numbered after these.
NOT_HELD, MUST_FOLLOW_SUIT, MUST_TRUMP, MUST_BEAT, FIRST_OWN_REFUSAL = range(ALLOWED + 1, ALLOWED + 6)
TRICK_KINDS = (*COMMON_KINDS, "lead", "play", "trick")
LEAD, PLAY, TRICK = range(len(COMMON_KINDS), len(TRICK_KINDS))


def trick_fields(most_seats: int) -> list[tuple[Any, ...]]:
    return [
        ("must_beat", "i8"),
        ("trump", "i8"),
        ("tricks", "i8"),  # How many are complete.
        ("tricks_won", "i8", most_seats),  # By side.
        ("leader", "i8"),
        ("taker", "i8"),  # The seat that takes the trick as it stands, or NOBODY before the lead.
        ("trick", "i8", most_seats),  # By seat, or NO_CARD.
        ("last_leader", "i8"),
        ("last_trick", "i8", most_seats),
    ]


@compiled
def begin_tricks(state: State, leader: int) -> None:
    state.tricks, state.taker, state.last_leader = 0, NOBODY, NOBODY
    state.to_move = state.leader = leader
    for seat in range(state.seats):
        state.trick[seat] = state.last_trick[seat] = NO_CARD
        state.tricks_won[seat] = 0


@compiled
def duty_now(state: State, hand: int) -> tuple[int, int]:
    """The set of cards that the duty to follow allows, and the set that playing one shows the hand to lack."""
    if state.taker == NOBODY:
        return hand & EVERY_CARD, 0
    return duty(hand, state.trick[state.leader], state.trick[state.taker], state.trump, state.must_beat)


@compiled
def duty_refusal(state: State, hand: int, card: int) -> int:
    playable = duty_now(state, hand)[0]
    if has(playable, card):
        return ALLOWED
    if not has(hand, card):
        return NOT_HELD
    wanted = suit_of(lowest(playable))
    if wanted == suit_of(card):
        return MUST_BEAT
    return MUST_FOLLOW_SUIT if wanted == suit_of(state.trick[state.leader]) else MUST_TRUMP


@compiled
def add_to_trick(state: State, card: int) -> bool:
    """Lay the card of the seat to move, and say whether that completes the trick."""
    seat = state.to_move
    state.trick[seat] = card
    if state.taker == NOBODY or has(beating(state.trick[state.taker], state.trump), card):
        state.taker = seat
    state.to_move = left_of(state, seat, 1)
    return state.to_move == state.leader


@compiled
def gather_trick(state: State) -> None:
    """It becomes the last trick, and its winner is to lead."""
    for seat in range(state.seats):
        state.last_trick[seat], state.trick[seat] = state.trick[seat], NO_CARD
    state.tricks += 1
    state.tricks_won[side_of(state, state.taker)] += 1
    state.last_leader = state.leader
    state.leader = state.to_move = state.taker
    state.taker = NOBODY


@compiled
def log_play(before: State, card: int, after: State, log: Log) -> None:
    log_event(log, before.to_move, LEAD if before.taker == NOBODY else PLAY)
    log_card(log, card)
    if after.tricks > before.tricks:
        log_event(log, after.leader, TRICK)
        for places in range(after.seats):
            log_card(log, after.last_trick[left_of(after, after.last_leader, places)])
