"""Version 2 of the features, for double deck: those of version 1, and the auction as the club's convention reads it."""

from meldzoo.envs.auction_pinochle.club.meanings import (
    MEANINGS,
    end_of_messages,
    last_level,
    message_of,
    plain_meld,
    told_by,
)
from meldzoo.envs.auction_pinochle.features import v1
from meldzoo.envs.auction_pinochle.features.v0 import in_rewards
from meldzoo.envs.auction_pinochle.rules.actions import BID, FIRST, VERB
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, MOST_SEATS, partner_of
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, extended
from meldzoo.envs.core.state import NOBODY, Ints, State, States, left_of

ACTION_CARDS = v1.ACTION_CARDS
POSITION_FEATURES = extended(  # These are 0 once the auction is over. Seats are counted from the one to move.
    v1.POSITION_FEATURES,
    ("told_meld", MOST_SEATS),
    ("has_told_meld", MOST_SEATS),
    ("has_asked", MOST_SEATS),
    ("means_to_play", MOST_SEATS),
    ("partners_bid_says", len(MEANINGS)),  # The highest bid, if it is the partner's,
    ("rivals_bid_says", len(MEANINGS)),  # or if it is an opponent's.
    "plain_meld",  # What the seat has to show.
    "room",  # The messages that are still open, over 10.
    "side_margin",  # What the hand and the partner's told meld are worth beyond the bid.
    "side_short_of_meld",  # How far they are under `min_meld`.
)
ACTION_FEATURES = extended(v1.ACTION_FEATURES, ("says", len(MEANINGS)), "tells_meld", "side_margin")


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    v1.compute_features(state, actions, position, by_action, spare)
    if state.phase != BIDDING:
        return
    seat = state.to_move
    for place in range(MOST_SEATS):
        other = left_of(state, seat, place)
        told = told_by(state, other)
        position.told_meld[place] = in_rewards(state, told.shown.meld)
        position.has_told_meld[place] = told.shown.meaning != NOBODY
        position.has_asked[place], position.means_to_play[place] = told.has_asked, told.means_to_play
        if other == state.declarer:
            says = position.partners_bid_says if other == partner_of(state, seat) else position.rivals_bid_says
            says[told.last] = 1
    partners_meld = position.told_meld[2]
    position.plain_meld = in_rewards(state, plain_meld(state, state.hand[seat]))
    position.room = max(0, end_of_messages(state) - state.next_level) * 0.1
    position.side_margin = position.margin + partners_meld
    position.side_short_of_meld = max(0.0, position.short_of_meld - partners_meld)
    for index, action in enumerate(actions):
        if VERB[action] == BID:
            out = by_action[index]
            message = message_of(state, action - FIRST[BID], last_level(state), position.has_told_meld[0] > 0)
            out.says[message.meaning], out.tells_meld = 1, in_rewards(state, message.meld)
            out.side_margin = out.margin + partners_meld
