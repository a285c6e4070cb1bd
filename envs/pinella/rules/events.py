"""What the seats watch. All of it is face up, but for the hands that are dealt and the cards drawn."""

from meldzoo.envs.core.bits import lowest
from meldzoo.envs.core.events import (
    COMMON_KINDS,
    DRAW,
    HAND,
    RECEIVE,
    Log,
    log_card,
    log_event,
    log_face_down,
    log_number,
)
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State, left_of
from meldzoo.envs.pinella.rules import actions
from meldzoo.envs.pinella.rules.actions import NEEDS, VERB, WILD
from meldzoo.envs.pinella.rules.cards import KINDS
from meldzoo.envs.pinella.rules.targets import number_named

EVENT_KINDS: tuple[str, ...] = (*COMMON_KINDS, "turn_up", "take", "meld", "attach", "swap", "discard")
TURN_UP, TAKE, MELD, ATTACH, SWAP, DISCARD = range(len(COMMON_KINDS), len(EVENT_KINDS))


@compiled
def log_deal(state: State, log: Log) -> None:
    for places in range(1, state.seats + 1):
        seat = left_of(state, state.dealer, places)
        log_face_down(log, seat, HAND, 1 << seat)
        for card in range(KINDS):
            for _ in range(state.hand[seat, card]):
                log_card(log, card)
    log_event(log, state.dealer, TURN_UP)
    log_card(log, state.pile[0])


@compiled
def log_move(before: State, action: int, after: State, log: Log) -> None:
    seat, verb = before.to_move, VERB[action]
    log_number(log, number_named(before, action))
    if verb == actions.DRAW:
        log_face_down(log, seat, DRAW, 1 << seat)
        log_card(log, before.deck[before.drawn])
    elif verb == actions.TAKE:
        log_event(log, seat, TAKE)
        for card in before.pile[after.pile_size : before.pile_size]:
            log_card(log, card)
    elif verb == actions.MELD:
        log_event(log, seat, MELD)
        for card in range(KINDS):
            for _ in range(before.hand[seat, card] - after.hand[seat, card]):
                log_card(log, card)
    else:
        log_event(log, seat, DISCARD if verb == actions.DISCARD else SWAP if verb == actions.SWAP else ATTACH)
        log_card(log, lowest(NEEDS[action]))
        if verb == actions.SWAP:
            log_event(log, seat, RECEIVE)
            log_card(log, WILD[action])
