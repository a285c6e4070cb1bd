"""Version 1 of the features: those of version 0, the options, and what the options make of the hand."""

from meldzoo.envs.auction_pinochle.features import v0
from meldzoo.envs.auction_pinochle.features.v0 import contract, in_rewards
from meldzoo.envs.auction_pinochle.rules.bags import LAYERS
from meldzoo.envs.auction_pinochle.rules.melds import MELDS, meld_table
from meldzoo.envs.auction_pinochle.rules.options import MELD_VALUES, Options
from meldzoo.envs.auction_pinochle.rules.state import PLAYING
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, extended
from meldzoo.envs.core.rule_features import against_usual
from meldzoo.envs.core.state import Ints, State, States
from meldzoo.envs.tricks.cards import NINE

MOST_EXCHANGED = 4

ACTION_CARDS, ACTION_FEATURES = v0.ACTION_CARDS, v0.ACTION_FEATURES
POSITION_FEATURES = extended(
    v0.POSITION_FEATURES,
    "exchanged",  # The cards that are passed or buried, over 4,
    ("exchange", MOST_EXCHANGED + 1),  # and 1 at their number.
    "min_bid",
    "needs_marriage",
    ("must_beat", 3),
    ("counter", NINE),  # The points of each rank above the nine, over 10.
    "last_trick",
    ("meld_needs", 3),
    "min_meld",
    "min_tricks",
    "run_extras",
    ("multiple_value", MELDS * LAYERS),  # Each meld that counts by its multiples: single, double, and so on.
    ("single_value", 3),  # The royal marriage, a marriage, and the dix.
    "over_min_bid",  # How far the bidding has gone.
    # Before the play.
    "trick_worth",  # The points that the hand's `winners` should take,
    "over_min_tricks",  # and how far that is over `min_tricks`, if there is such a minimum.
    "over_min_meld",  # The same for its melds and `min_meld`.
)

USUAL_MULTIPLES = meld_table(Options())["multiples"].copy()
USUAL_ROYAL_MARRIAGE, USUAL_MARRIAGE, USUAL_DIX = (MELD_VALUES[name] for name in ("royal_marriage", "marriage", "dix"))


@compiled
def note_options(state: State, out: FeatureRecord) -> None:
    out.exchanged, out.exchange[state.exchange] = state.exchange / MOST_EXCHANGED, 1
    out.min_bid, out.needs_marriage = in_rewards(state, state.min_bid), state.needs_marriage
    out.must_beat[state.must_beat] = out.meld_needs[state.meld_needs] = 1
    for rank in range(NINE):
        out.counter[rank] = state.counters[rank] * 0.1
    out.last_trick = state.last_trick_points * 0.05
    out.min_meld, out.min_tricks = in_rewards(state, state.min_meld), in_rewards(state, state.min_tricks)


@compiled
def note_meld_values(state: State, out: FeatureRecord) -> None:
    table = state.meld_table
    out.run_extras = table.run_extras
    for meld in range(MELDS):
        for times in range(1, LAYERS + 1):
            usual = USUAL_MULTIPLES[meld, times]
            out.multiple_value[meld * LAYERS + times - 1] = against_usual(table.multiples[meld, times], usual)
    out.single_value[0] = against_usual(table.royal_marriage, USUAL_ROYAL_MARRIAGE)
    out.single_value[1] = against_usual(table.marriage, USUAL_MARRIAGE)
    out.single_value[2] = against_usual(table.dix, USUAL_DIX)


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    v0.compute_features(state, actions, position, by_action, spare)
    note_options(state, position)
    note_meld_values(state, position)
    position.over_min_bid = in_rewards(state, contract(state) - state.min_bid)
    if state.phase != PLAYING:
        position.trick_worth = in_rewards(state, position.winners * state.deal_points / 4)
        position.over_min_tricks = (position.trick_worth - position.min_tricks) * (state.min_tricks > 0)
        position.over_min_meld = (position.meld - position.min_meld) * (state.min_meld > 0)
