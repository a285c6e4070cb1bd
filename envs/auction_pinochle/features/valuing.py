"""What a hand would be worth to a declarer, with a given suit for trumps."""

from typing import NamedTuple

from meldzoo.envs.auction_pinochle.rules.bags import LAYERS, Bag, count, times_held
from meldzoo.envs.auction_pinochle.rules.melds import AROUND, CARDS_OF, MELDS, PINOCHLE, RUN, count_melds
from meldzoo.envs.auction_pinochle.rules.state import WIDOW, copies_in_pack, hand_size, has_widow
from meldzoo.envs.core.bits import lowest, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.tricks.cards import ACE, RANKS, TEN, suit_cards

# The chance that a partner who holds a card gives it, if it belongs to a run, a pinochle, or aces. Others it keeps.
GIVEN = (0.95, 0.3, 0.7)
TRUMP_WINS, LONG_TRUMP_WINS, TEN_WINS = 0.45, 0.5, 0.5


class Value(NamedTuple):
    meld: int
    prospects: float  # The melds that the widow or the partner may complete, by their chances.
    trumps: int
    winners: float  # A rough count of the tricks that the hand takes.


@compiled
def prospects(state: State, hand: Bag, trump: int, cards_to_come: int) -> float:
    points, copies = 0.0, copies_in_pack(state)
    for meld in range(MELDS):
        times = times_held(hand, CARDS_OF[trump, meld])
        missing = CARDS_OF[trump, meld] & ~hand[min(times, LAYERS - 1)]
        if times == copies or size(missing) > cards_to_come:
            continue
        share = WIDOW / (len(state.deck) - hand_size(state))
        if not has_widow(state):
            share = GIVEN[meld] / 3 if meld <= PINOCHLE + 1 else 0.0
        gain = 1.0 * (state.meld_table.multiples[meld, times + 1] - state.meld_table.multiples[meld, times])
        gain -= state.meld_table.royal_marriage * (meld == RUN)
        while missing:
            gain *= 1 - (1 - share) ** (copies - count(hand, 1 << lowest(missing)))
            missing &= missing - 1
        points += gain
    return points


@compiled
def winners(state: State, hand: Bag, trump: int) -> float:
    """Aces win, trumps win more often the longer they are, and so does a ten behind most of its aces."""
    trumps, tricks = count(hand, suit_cards(trump)), 1.0 * count(hand, AROUND << ACE)
    tricks += TRUMP_WINS * (trumps - count(hand, 1 << RANKS * trump))
    tricks += LONG_TRUMP_WINS * max(0.0, trumps - hand_size(state) / 4)
    for suit in range(4):
        aces = count(hand, 1 << RANKS * suit + ACE) / copies_in_pack(state)
        tricks += TEN_WINS * aces * aces * count(hand, 1 << RANKS * suit + TEN)
    return tricks


@compiled
def value_of(state: State, hand: Bag, trump: int, cards_to_come: int) -> Value:
    return Value(
        count_melds(hand, trump, state.meld_table)[0],
        prospects(state, hand, trump, cards_to_come),
        count(hand, suit_cards(trump)),
        winners(state, hand, trump),
    )


@compiled
def worth(state: State, value: Value) -> float:
    """In points, without the partner's melds and tricks."""
    return value.meld + value.prospects + value.winners * state.deal_points / hand_size(state)
