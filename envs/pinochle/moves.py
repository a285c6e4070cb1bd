"""The actions: which are legal, and what they do."""

from meldzoo.envs.bits import has, list_members, lowest
from meldzoo.envs.jit import compiled
from meldzoo.envs.pinochle.cards import KINDS, LAST_TRICK, POINTS, holds, minus, once, plus, suit_of
from meldzoo.envs.pinochle.deal import draw_after_trick
from meldzoo.envs.pinochle.declaring import can_declare, can_dix, declarable, declare_dix, declare_meld, pick_up, usable
from meldzoo.envs.pinochle.melds import MELDS, NEEDS, TYPES
from meldzoo.envs.pinochle.showing import show_melds
from meldzoo.envs.pinochle.state import MELD_POINTS, TRICK_POINTS, end_deal, first_card_led, must_follow, score
from meldzoo.envs.pinochle.tricks import beating, duty
from meldzoo.envs.state import ALLOWED, NO_CARD, NOBODY, Ints, State, left_of, side_of

# An action below FIRST_MELD plays that card.
FIRST_MELD = KINDS
DIX = FIRST_MELD + MELDS
PASS = DIX + 1
ACTIONS = PASS + 1

(
    NOT_HELD,
    MUST_FOLLOW_SUIT,
    MUST_TRUMP,
    MUST_BEAT,
    MUST_DECLARE_OR_PASS,
    NOT_DECLARING,
    NEVER_DECLARING,
    MELD_NOT_HELD,
    ALREADY_SERVED,
    NO_CONCEALED_CARD,
    ONE_DIX_A_TRICK,
    NO_CONCEALED_DIX,
) = range(ALLOWED + 1, ALLOWED + 13)


@compiled
def duty_now(state: State) -> tuple[int, int]:
    """The set of cards that the seat to move may play, and the set that playing one shows it to lack."""
    hand = state.hand[state.to_move]
    if state.taker == NOBODY or not must_follow(state):
        return once(hand), 0
    return duty(hand, state.trick[state.leader], state.trick[state.taker], state.trump, state.must_beat)


@compiled
def play_refusal(state: State, card: int) -> int:
    if state.declaring:
        return MUST_DECLARE_OR_PASS
    playable = duty_now(state)[0]
    if has(playable, card):
        return ALLOWED
    if not has(state.hand[state.to_move], card):
        return NOT_HELD
    wanted = suit_of(lowest(playable))
    if wanted == suit_of(card):
        return MUST_BEAT
    return MUST_FOLLOW_SUIT if wanted == suit_of(state.trick[state.leader]) else MUST_TRUMP


@compiled
def declaration_refusal(state: State, action: int) -> int:
    seat = state.to_move
    if not state.declaring:
        return NOT_DECLARING if state.seats == 2 else NEVER_DECLARING
    if action == PASS:
        return ALLOWED
    if action == DIX:
        if can_dix(state, seat):
            return ALLOWED
        return ONE_DIX_A_TRICK if state.dix_declared else NO_CONCEALED_DIX
    meld = action - FIRST_MELD
    if has(declarable(state, seat), meld):
        return ALLOWED
    if not holds(state.hand[seat], NEEDS[state.trump, meld]):
        return MELD_NOT_HELD
    return NO_CONCEALED_CARD if holds(usable(state, seat, TYPES[meld]), NEEDS[state.trump, meld]) else ALREADY_SERVED


@compiled
def refusal(state: State, action: int) -> int:
    return play_refusal(state, action) if action < FIRST_MELD else declaration_refusal(state, action)


@compiled
def legal_actions(state: State, out: Ints) -> int:
    seat = state.to_move
    if state.declaring:
        actions = declarable(state, seat) << FIRST_MELD | int(can_dix(state, seat)) << DIX | 1 << PASS
    else:
        actions = duty_now(state)[0]
    return list_members(actions, 0, out, 0)


@compiled
def play_card(state: State, card: int) -> None:
    seat = state.to_move
    if state.seats > 2:
        if not first_card_led(state):
            show_melds(state)
        state.lacks[seat] |= duty_now(state)[1]
    elif has(state.laid[seat], card):
        pick_up(state, seat, card)
    state.hand[seat] = minus(state.hand[seat], 1 << card)
    state.known[seat] = minus(state.known[seat], 1 << card)
    state.played[seat] = plus(state.played[seat], 1 << card)
    state.trick[seat] = card
    if state.taker == NOBODY or has(beating(state.trick[state.taker], state.trump), card):
        state.taker = seat
    state.to_move = left_of(state, seat, 1)


@compiled
def take_trick(state: State) -> None:
    winner, side = state.taker, side_of(state, state.taker)
    points = 0 if state.hand[winner] else LAST_TRICK
    for seat in range(state.seats):
        points += POINTS[state.trick[seat]]
        state.last_trick[seat], state.trick[seat] = state.trick[seat], NO_CARD
    score(state, winner, points, TRICK_POINTS)
    score(state, winner, state.pending[side], MELD_POINTS)
    state.pending[side] = 0
    state.tricks += 1
    state.tricks_won[side] += 1
    state.last_leader, state.taker = state.leader, NOBODY
    state.leader = state.to_move = winner


@compiled
def apply(state: State, action: int) -> None:
    seat = state.to_move
    may_declare = False
    if action < FIRST_MELD:
        play_card(state, action)
        if state.to_move != state.leader:
            return
        take_trick(state)
        may_declare = True
    elif action == DIX:
        declare_dix(state, seat)
        may_declare = True
    elif action != PASS:
        declare_meld(state, seat, action - FIRST_MELD)

    match_stops = state.seats == 2 and state.winner != NOBODY
    if not must_follow(state):
        state.declaring = may_declare and not match_stops and can_declare(state, state.leader)
        if not state.declaring:
            draw_after_trick(state)
    if match_stops or not state.hand[state.leader]:
        end_deal(state)
