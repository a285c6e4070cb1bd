"""The kinds of event in Pinochle, and the logging that both forms share."""

from meldzoo.envs.core.events import HAND, Log, log_card, log_event, log_face_down
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State, left_of
from meldzoo.envs.pinochle.rules.cards import count, plus
from meldzoo.envs.pinochle.rules.dealing import PACKET
from meldzoo.envs.tricks.cards import KINDS
from meldzoo.envs.tricks.trick import TRICK_KINDS

EVENT_KINDS: tuple[str, ...] = (*TRICK_KINDS, "turn_up", "meld", "dix", "take", "pass", "show")
TURN_UP, MELD, DIX_SHOWN, TAKE, PASSED, SHOW = range(len(TRICK_KINDS), len(EVENT_KINDS))


@compiled
def log_bag(log: Log, bag: int) -> None:
    for card in range(KINDS):
        for _ in range(count(bag, card)):
            log_card(log, card)


@compiled
def log_dealing(state: State, log: Log) -> None:
    """The hands as they came off the deck, and the card that names trumps."""
    for place in range(state.seats):
        seat, hand = left_of(state, state.dealer, place + 1), 0
        for dealt in range(0, state.cards_dealt, PACKET):
            packet = min(PACKET, state.cards_dealt - dealt)
            for card in state.deck[state.left_out + dealt * state.seats + place * packet :][:packet]:
                hand = plus(hand, 1 << card)
        log_face_down(log, seat, HAND, 1 << seat)
        log_bag(log, hand)
    log_event(log, state.dealer, TURN_UP)
    log_card(log, state.turned)
