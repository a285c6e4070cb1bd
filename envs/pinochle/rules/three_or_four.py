"""The rules for three or four hands: all the cards are dealt, melds count by themselves, and the duty always holds."""

from meldzoo.envs.core.bits import list_members, size
from meldzoo.envs.core.events import Log, log_card, log_event
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, Ints, State, left_of, side_of
from meldzoo.envs.pinochle.rules.actions import ACTIONS, FIRST_MELD, NEVER_DECLARING
from meldzoo.envs.pinochle.rules.cards import PACK, both_copies
from meldzoo.envs.pinochle.rules.dealing import deal_hands, turn_trump
from meldzoo.envs.pinochle.rules.events import DIX_SHOWN, EVENT_KINDS, SHOW, TAKE, log_bag, log_dealing
from meldzoo.envs.pinochle.rules.hidden import place_unseen, unseen_cards
from meldzoo.envs.pinochle.rules.playing import play_card
from meldzoo.envs.pinochle.rules.showing import exchange_dix, misshown, show_melds
from meldzoo.envs.pinochle.rules.state import FOLLOWING, MELD_POINTS, STATE, end_deal, first_card_led, score, standing
from meldzoo.envs.tricks.cards import nine_of
from meldzoo.envs.tricks.trick import duty_now, duty_refusal, log_play

__all__ = [
    "ACTIONS",
    "EVENT_KINDS",
    "PACK",
    "STATE",
    "apply",
    "contradictions",
    "deal",
    "legal_actions",
    "log_deal",
    "log_move",
    "place_unseen",
    "refusal",
    "standing",
    "unseen_cards",
]


@compiled
def deal(state: State) -> None:
    deal_hands(state)
    state.phase = FOLLOWING
    turn_trump(state)
    exchange_dix(state)


@compiled
def refusal(state: State, action: int) -> int:
    return duty_refusal(state, state.hand[state.to_move], action) if action < FIRST_MELD else NEVER_DECLARING


@compiled
def legal_actions(state: State, out: Ints) -> int:
    return list_members(duty_now(state, state.hand[state.to_move])[0], 0, out, 0)


@compiled
def apply(state: State, action: int) -> None:
    if not first_card_led(state):
        show_melds(state)
    state.lacks[state.to_move] |= duty_now(state, state.hand[state.to_move])[1]
    if play_card(state, action):
        side = side_of(state, state.leader)
        score(state, state.leader, state.pending[side], MELD_POINTS)
        state.pending[side] = 0
        if not state.hand[state.leader]:
            end_deal(state)


@compiled
def contradictions(state: State, seat: int, cards: Ints) -> int:
    faults = 0
    for other in range(state.seats):
        faults += size(state.hand[other] & both_copies(state.lacks[other]))
        if first_card_led(state):
            faults += misshown(state, other)
    return faults


@compiled
def log_deal(state: State, log: Log) -> None:
    log_dealing(state, log)
    if state.dix_giver != NOBODY:
        log_event(log, state.dix_giver, DIX_SHOWN)
        log_card(log, nine_of(state.trump))
        log_event(log, state.dix_giver, TAKE)
        log_card(log, state.turned)


@compiled
def log_move(before: State, action: int, after: State, log: Log) -> None:
    log_play(before, action, after, log)
    if not first_card_led(before):
        for places in range(after.seats):
            seat = left_of(after, after.leader, places)
            log_event(log, seat, SHOW)
            log_bag(log, after.shown[seat])
