"""The rules for two hands: free play and declarations while there is a stock, and then tricks under the duty."""

from meldzoo.envs.core.bits import has, list_members
from meldzoo.envs.core.events import DRAW, EVERYONE, Log, log_card, log_event, log_face_down, log_number, log_unnoticed
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, NO_CARD, NOBODY, Ints, State, next_card, stock_size
from meldzoo.envs.pinochle.rules.actions import ACTIONS, DIX, FIRST_MELD, MUST_DECLARE_OR_PASS, NOT_DECLARING, PASS
from meldzoo.envs.pinochle.rules.cards import PACK, once, plus
from meldzoo.envs.pinochle.rules.dealing import deal_hands, give_card, turn_trump
from meldzoo.envs.pinochle.rules.declaring import (
    can_declare,
    can_dix,
    declarable,
    declaration_refusal,
    declare_dix,
    declare_meld,
    pick_up,
    twin_laid,
)
from meldzoo.envs.pinochle.rules.events import DIX_SHOWN, EVENT_KINDS, MELD, PASSED, TAKE, log_bag, log_dealing
from meldzoo.envs.pinochle.rules.hidden import place_unseen, unseen_cards
from meldzoo.envs.pinochle.rules.melds import NEEDS
from meldzoo.envs.pinochle.rules.playing import play_card
from meldzoo.envs.pinochle.rules.state import (
    DECLARING,
    FOLLOWING,
    FREE_PLAY,
    MELD_POINTS,
    STATE,
    end_deal,
    score,
    standing,
)
from meldzoo.envs.tricks.cards import nine_of
from meldzoo.envs.tricks.trick import NOT_HELD, duty_now, duty_refusal, log_play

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
    state.phase, state.upcard = FREE_PLAY, next_card(state)
    turn_trump(state)
    if state.upcard == nine_of(state.trump):
        score(state, state.dealer, state.dix_value, MELD_POINTS)
        if state.winner != NOBODY:
            end_deal(state)


@compiled
def refusal(state: State, action: int) -> int:
    hand = state.hand[state.to_move]
    if state.phase == DECLARING:
        return MUST_DECLARE_OR_PASS if action < FIRST_MELD else declaration_refusal(state, action)
    if action >= FIRST_MELD:
        return NOT_DECLARING
    if state.phase == FREE_PLAY:
        return ALLOWED if has(hand, action) else NOT_HELD
    return duty_refusal(state, hand, action)


@compiled
def legal_actions(state: State, out: Ints) -> int:
    seat = state.to_move
    if state.phase == FREE_PLAY:
        actions = once(state.hand[seat])
    elif state.phase == DECLARING:
        actions = declarable(state, seat) << FIRST_MELD | int(can_dix(state, seat)) << DIX | 1 << PASS
    else:
        actions = duty_now(state, state.hand[seat])[0]
    return list_members(actions, 0, out, 0)


@compiled
def apply(state: State, action: int) -> None:
    if state.phase == DECLARING:
        declare(state, action)
    else:
        play(state, action)
    if state.winner != NOBODY or not state.hand[state.leader] | state.hand[1 - state.leader]:
        end_deal(state)


@compiled
def play(state: State, card: int) -> None:
    if has(state.laid[state.to_move], card):
        pick_up(state, state.to_move, card)
    if play_card(state, card) and state.phase == FREE_PLAY:
        declare_or_draw(state, True)


@compiled
def declare(state: State, action: int) -> None:
    if action == DIX:
        declare_dix(state, state.to_move)
    elif action != PASS:
        declare_meld(state, state.to_move, action - FIRST_MELD)
    declare_or_draw(state, action == DIX)


@compiled
def declare_or_draw(state: State, may_declare: bool) -> None:
    """The winner of the trick draws, then the loser. Once the stock is gone, each can tell what the other holds."""
    winner, loser = state.leader, 1 - state.leader
    if may_declare and state.winner == NOBODY and can_declare(state, winner):
        state.phase = DECLARING
        return
    state.phase, state.dix_declared = FREE_PLAY, False
    give_card(state, winner)
    if stock_size(state):
        give_card(state, loser)
    else:
        state.hand[loser] = plus(state.hand[loser], 1 << state.upcard)
        state.phase, state.upcard = FOLLOWING, NO_CARD
        state.known[winner], state.known[loser] = state.hand[winner], state.hand[loser]


@compiled
def contradictions(state: State, seat: int, cards: Ints) -> int:
    return int(state.phase == DECLARING and not can_declare(state, state.to_move))


@compiled
def log_deal(state: State, log: Log) -> None:
    log_dealing(state, log)


@compiled
def log_move(before: State, action: int, after: State, log: Log) -> None:
    seat, upcard = before.to_move, before.upcard
    if action < FIRST_MELD:
        log_play(before, action, after, log)
    elif action == PASS:  # To the opponent it looks like having nothing to declare.
        log_unnoticed(log, seat, PASSED)
    elif action == DIX:
        upcard = nine_of(before.trump)
        log_event(log, seat, DIX_SHOWN)
        log_card(log, upcard)
        if before.upcard != upcard:
            log_event(log, seat, TAKE)
            log_card(log, before.upcard)
    else:
        log_event(log, seat, MELD)
        log_bag(log, NEEDS[before.trump, action - FIRST_MELD])
        log_number(log, 1 + twin_laid(before, seat, action - FIRST_MELD))
    if after.drawn > before.drawn:
        winner, loser, are_last = after.leader, 1 - after.leader, after.phase == FOLLOWING
        log_face_down(log, winner, DRAW, EVERYONE if are_last else 1 << winner)
        log_card(log, before.deck[before.drawn])
        log_face_down(log, loser, DRAW, EVERYONE if are_last else 1 << loser)
        log_card(log, upcard if are_last else before.deck[before.drawn + 1])
