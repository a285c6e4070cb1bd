"""The weights under house rules: its bids follow the passing, the minimums and the points that a deal holds."""

from math import comb

from meldzoo.agents.heuristics.auction_pinochle.weights import COLUMNS, WEIGHTS
from meldzoo.agents.heuristics.columns import column
from meldzoo.envs.auction_pinochle.rules.options import MELD_VALUES, Options
from meldzoo.envs.auction_pinochle.rules.state import deal_points
from meldzoo.envs.registry import spec

# For partners: the column tuned with no cards passed, the one tuned with some, and their number.
BY_PASSING = {
    "auction-pinochle-4p": ("no passing", "auction-pinochle-4p", 4),
    "double-deck-pinochle-4p": ("double-deck-pinochle-4p", "double deck, pass three", 3),
}
WORTH_OF_PASSING = (0, 0.45, 0.72, 0.89, 1)  # By the number of cards. The first that a partner gives is its best.
LAST_TRICK_SHARE = 0.6  # That the declarers take it.
SHORT_OF_MELD, SHORT_OF_TRICKS = 2.0, 2.0
# The declarers' share of the trick points is about so much, and so much more for each unit of `winners`.
TRICK_SHARE, SHARE_A_WINNER = 0.3, 0.16


def weights_under(variant: str, options: Options, release: str) -> dict[str, float]:
    """Release 0.2 had one set of weights for each variant, whatever the rules."""
    weights, found = _column(variant), spec(variant)
    if release == "0.2":
        return weights
    usual, extra_points = type(options)(), 0.0
    if variant in BY_PASSING:
        weights = _by_passing(*BY_PASSING[variant], options.pass_cards)
        extra_points = _usual_meld(options, len(found.pack.cards)) - _usual_meld(usual, len(found.pack.cards))
    extra_points += LAST_TRICK_SHARE * (options.last_trick - usual.last_trick)
    weights["bid_base"] += extra_points / found.points_per_reward
    weights["bid_short_of_meld"] = weights["bid_short_of_meld"] or SHORT_OF_MELD
    if options.min_tricks > usual.min_tricks:
        share = options.min_tricks / deal_points(options, options.COPIES)
        weights |= {"least_winners": (share - TRICK_SHARE) / SHARE_A_WINNER, "bid_short_of_tricks": SHORT_OF_TRICKS}
    return weights | {"takes_over": 1}


def _column(name: str) -> dict[str, float]:
    return column(WEIGHTS, COLUMNS.index(name))


def _by_passing(without: str, with_passing: str, tuned_for: int, cards: int) -> dict[str, float]:
    """Between the two columns. A weight that only the exchange uses is 0 in the first, and is taken whole."""
    if cards in (0, tuned_for):
        return _column(with_passing if cards else without)
    share, first, second = (
        WORTH_OF_PASSING[cards] / WORTH_OF_PASSING[tuned_for],
        _column(without),
        _column(with_passing),
    )
    return {name: low + share * (second[name] - low) if low else second[name] for name, low in first.items()}


def _usual_meld(options: Options, pack: int) -> float:
    """Roughly what a partner melds, as if it held each kind of card by its own chance."""
    hand, values = pack // 4, MELD_VALUES | options.meld_values
    held = 1 - comb(pack - options.COPIES, hand) / comb(pack, hand)
    pairs = values["royal_marriage"] + 3 * values["marriage"] + values["pinochle"]
    arounds = sum(values[name] for name in ("aces", "kings", "queens", "jacks"))
    dixes = values["dix"] * (options.COPIES == 2) / 2  # The double deck has no nines.
    return held**2 * pairs + held**4 * arounds + held**5 * values["run"] + dixes
