"""Version 2 of Pinella's features: those of version 1, the options, and how near each side is to what closing needs."""

import numpy as np

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, extended
from meldzoo.envs.core.rule_features import against_usual
from meldzoo.envs.core.state import Ints, State, States, left_of, side_of
from meldzoo.envs.pinella.features import v1
from meldzoo.envs.pinella.features.needs import chance_of_needs
from meldzoo.envs.pinella.features.v0 import HUNDREDTH, bag_of, hand_of
from meldzoo.envs.pinella.rules.cards import JOKER, KINDS, PINELLA, RANKS
from meldzoo.envs.pinella.rules.melds import POKER, SESTA
from meldzoo.envs.pinella.rules.options import SHORTEST_SESTA, SMALLEST_HAND, Options
from meldzoo.envs.pinella.rules.points import points_by_card
from meldzoo.envs.pinella.rules.state import own_side, unseen

VALUED = np.array([*range(RANKS), JOKER, PINELLA])  # A card for each entry of `card_values`.
USUAL_POINTS = points_by_card(Options())

ACTION_CARDS, ACTION_FEATURES = v1.ACTION_CARDS, v1.ACTION_FEATURES
POSITION_FEATURES = extended(
    v1.POSITION_FEATURES,
    "forced_opening",
    "free_top_card",
    "single_wild",
    "double_penalty",
    "swap_pinelle",
    "cards_dealt",
    "long_sesta",
    "closing_bonus",
    ("card_value", len(VALUED)),
    ("close_needs", 2),  # A sesta, and a poker.
    ("lacks", 2),  # Those that the seat's side has yet to lay,
    ("rival_lacks", 2),  # and the next side.
    "far_from_needs",  # 1 less the chance that the side gets them,
    "rival_far_from_needs",  # and the same by the rival's known cards.
)


@compiled
def note_bits(needs: int, out: FeatureRecord) -> None:
    out[0], out[1] = needs & SESTA != 0, needs & POKER != 0


@compiled
def note_needs(state: State, live_copies: Ints, out: FeatureRecord) -> None:
    seat, side, rival = state.to_move, own_side(state), left_of(state, state.to_move, 1)
    note_bits(state.close_needs, out.close_needs)
    note_bits(state.lacking[side], out.lacks)
    note_bits(state.lacking[side_of(state, rival)], out.rival_lacks)
    for card in range(KINDS):
        live_copies[card] = unseen(state, seat, card) + state.in_pile[card]
    live, known = bag_of(live_copies), bag_of(state.known[rival])
    out.far_from_needs = 1 - chance_of_needs(state, side, hand_of(state, seat), live)
    out.rival_far_from_needs = 1 - chance_of_needs(state, side_of(state, rival), known, live)


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    v1.compute_features(state, actions, position, by_action, spare)
    position.forced_opening, position.free_top_card = state.forced_opening, state.free_top_card
    position.single_wild, position.double_penalty = state.single_wild, state.double_penalty
    position.swap_pinelle, position.cards_dealt = state.swap_pinelle, (state.cards_dealt - SMALLEST_HAND) * 0.25
    position.long_sesta, position.closing_bonus = state.sesta_length - SHORTEST_SESTA, state.closing_bonus * HUNDREDTH
    for index, card in enumerate(VALUED):
        position.card_value[index] = against_usual(state.points[card], USUAL_POINTS[card])
    if state.close_needs:
        note_needs(state, spare[1].in_pile, position)
