"""What the seats watch."""

from meldzoo.envs.auction_pinochle.rules import actions
from meldzoo.envs.auction_pinochle.rules.actions import CARD, FIRST, VERB
from meldzoo.envs.auction_pinochle.rules.bags import Bag, count
from meldzoo.envs.auction_pinochle.rules.state import GIVING, NAMING, PLAYING, bid_at, has_widow, partner_of
from meldzoo.envs.core.events import HAND, RECEIVE, Log, log_card, log_event, log_face_down, log_number
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of
from meldzoo.envs.tricks.cards import KINDS
from meldzoo.envs.tricks.trick import TRICK_KINDS, log_play

# The first six of its own are the verbs after `play`, in their order.
EVENT_KINDS: tuple[str, ...] = (*TRICK_KINDS, *list(actions.VERBS)[1:], "declare", "widow", "show", "throw_in")
VERB_TO_KIND = len(TRICK_KINDS) - actions.GIVE
DECLARE, WIDOW_SHOWN, SHOW, THROW_IN = range(len(EVENT_KINDS) - 4, len(EVENT_KINDS))


@compiled
def log_bag(log: Log, bag: Bag) -> None:
    for card in range(KINDS):
        for _ in range(count(bag, 1 << card)):
            log_card(log, card)


@compiled
def log_deal(state: State, log: Log) -> None:
    for places in range(1, state.seats + 1):
        seat = left_of(state, state.dealer, places)
        log_face_down(log, seat, HAND, 1 << seat)
        log_bag(log, state.hand[seat])


@compiled
def move_number(state: State, action: int) -> int:
    """The amount of a bid."""
    return bid_at(state, action - FIRST[actions.BID]) if VERB[action] == actions.BID else 0


@compiled
def log_move(before: State, action: int, after: State, log: Log) -> None:
    seat, verb = before.to_move, VERB[action]
    log_number(log, move_number(before, action))
    if verb == actions.PLAY:
        log_play(before, action, after, log)
    elif verb in (actions.GIVE, actions.BURY):
        log_face_down(log, seat, verb + VERB_TO_KIND, 1 << seat)
        log_card(log, CARD[action])
    else:
        log_event(log, seat, verb + VERB_TO_KIND)
    if after.phase == before.phase:
        return
    if verb == actions.GIVE:
        partner = partner_of(before, seat)
        log_face_down(log, partner, RECEIVE, 1 << seat | 1 << partner)
        log_bag(log, after.received if before.phase == GIVING else after.put_away)
    if after.phase == NAMING:
        log_event(log, after.declarer, DECLARE)
        if has_widow(after):
            log_event(log, after.declarer, WIDOW_SHOWN)
            log_bag(log, after.received)
    if after.phase == PLAYING:
        for places in range(after.seats):
            log_event(log, left_of(after, after.declarer, places), SHOW)
            log_bag(log, after.shown[left_of(after, after.declarer, places)])
    if after.to_move == NOBODY:
        log_event(log, after.declarer, THROW_IN)
