"""A whole game in one file. Five seats play four cards each, and the highest card of each round scores a point."""

import sys

import numpy as np

from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.contracts import Definition, Observation, Seating
from meldzoo.envs.core.events import COMMON_KINDS, HAND, log_card, log_event, log_face_down
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import Layout, Part, common_parts, features_type, observe_common, reveal_common
from meldzoo.envs.core.options import MatchOptions, Target
from meldzoo.envs.core.presentation import Presentation
from meldzoo.envs.core.state import NOBODY, best_side, left_of, next_card, state_type, stock_size

PACK, ACTIONS, SEATS, STOCK, EVENT_KINDS = Pack("234567", copies=1), 24, 5, 4, (*COMMON_KINDS, "play")
IN_STOCK, PLAYED, PLAY = -1, SEATS, len(COMMON_KINDS)  # The place of any other card is the seat that holds it.
FIELDS = [("place", "i8", ACTIONS), ("plays", "i8"), ("best", "i8"), ("taker", "i8")]
STATE = state_type(FIELDS, cards=ACTIONS, most_sides=SEATS, score_items=1)
POSITION_FEATURES, ACTION_FEATURES, ACTION_CARDS = features_type("best"), features_type("wins"), np.arange(ACTIONS)
COLUMNS, WEIGHTS = ["toy-5p"], {"winning": [100]}

standing = compiled(lambda state, side: state.scores[side])
refusal = compiled(lambda state, action: int(state.place[action] != state.to_move))
contradictions = compiled(lambda state, seat, cards: 0)
rate = compiled(lambda state, action, position, features, weights: weights.winning * features.wins - action)
is_unseen = compiled(lambda state, seat, card: state.place[card] != seat and state.place[card] != PLAYED)


@compiled
def deal(state):
    state.to_move, state.plays, state.best, state.last_score[:SEATS] = left_of(state, state.dealer, 1), 0, -1, 0
    state.place[:] = IN_STOCK
    while stock_size(state) > STOCK:
        state.place[next_card(state)] = left_of(state, state.dealer, 1 + (state.drawn - 1) % SEATS)


@compiled
def legal_actions(state, out):
    found = 0
    for card in range(ACTIONS):
        out[found] = card
        found += state.place[card] == state.to_move
    return found


@compiled
def apply(state, action):
    if action > state.best:
        state.best, state.taker = action, state.to_move
    state.place[action], state.plays, state.to_move = PLAYED, state.plays + 1, left_of(state, state.to_move, 1)
    if state.plays % SEATS == 0:
        state.scores[state.taker] += 1
        state.last_score[state.taker, 0] += 1
        state.best = -1
    if state.plays == ACTIONS - STOCK:
        state.to_move, leader = NOBODY, best_side(state)
        state.winner = leader if state.match and state.scores[leader] >= state.target else NOBODY


@compiled
def log_deal(state, log):
    for seat in range(SEATS):
        log_face_down(log, seat, HAND, 1 << seat)
        for card in range(ACTIONS):
            if state.place[card] == seat:
                log_card(log, card)


@compiled
def log_move(before, action, after, log):
    log_event(log, before.to_move, PLAY)
    log_card(log, action)


@compiled
def unseen_cards(state, seat, out):
    found = 0
    for card in range(ACTIONS):
        out[found] = card
        found += is_unseen(state, seat, card)
    return found


@compiled
def place_unseen(state, seat, cards):
    for depth in range(STOCK):
        state.deck[state.drawn + depth], state.place[cards[depth]] = cards[depth], IN_STOCK
    placed = STOCK
    for turn in range(state.dealer + 1 + state.plays, state.dealer + 1 + ACTIONS - STOCK):
        if turn % SEATS != seat:  # Each turn to come is a card in that seat's hand.
            state.place[cards[placed]], placed = turn % SEATS, placed + 1


def layout(seats, sides):
    return Layout([Part("cards", (3, ACTIONS), "held; played; best in this round")], common_parts(seats, sides))


@compiled
def observe(state, seat, out):
    observe_common(state, seat, out)
    for card in range(ACTIONS):
        out.cards[0, card], out.cards[1, card] = state.place[card] == seat, state.place[card] == PLAYED
        out.cards[2, card] = card == state.best


@compiled
def reveal(state, seat, out):
    reveal_common(state, seat, out)
    for card in range(ACTIONS):
        if 0 <= state.place[card] < SEATS:
            out.hands[(state.place[card] - seat) % SEATS, card] = 1


@compiled
def compute_features(state, actions, position, by_action, spare):
    position.best = state.best / ACTIONS
    for index, action in enumerate(actions):
        by_action[index].wins = action > state.best


class Options(MatchOptions):
    target: Target = 10


PRESENTATION = Presentation(
    read_move=lambda state, text: PACK.read(text.lower().removeprefix("play")),
    spell_move=lambda action, number: f"play {PACK.names[action]}",
    explain=lambda state, action, refusal: "you do not hold that card",
    hand=lambda state, seat: PACK.write(np.flatnonzero(state.place == seat)),
    table=lambda state, _: {"seats": [{"cards": int(sum(state.place == seat)), "known": []} for seat in range(SEATS)]},
)
DEFINITIONS = [
    Definition(
        title="toy",
        variants={"toy-5p": Seating(SEATS, SEATS)},
        help=lambda options: __doc__,
        rules=sys.modules[__name__],
        observation=Observation(layout, observe, reveal),
        features=[sys.modules[__name__]],
        presentation=PRESENTATION,
        heuristic=__name__,
        options=Options,
        points_per_reward=2,
        widest_margin=lambda options: 4,
        deal_rows=64,
        count_cards=lambda states: states["place"] != IN_STOCK,
        score_items=("rounds",),
    )
]
