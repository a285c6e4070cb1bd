"""The weights of the Pinochle heuristic, as `benchmarks/tune_heuristic.py` found them."""

from typing import Any, TypeAlias

Weights: TypeAlias = Any  # A record with a field for each name.

# For two hands, three, four in partnerships and four alone.
UNDER_DUTY = {
    "trick": (4, 4, 4, 4),  # Taking a trick, beyond its points.
    "later_card": (3, 3, 3, 3),  # Each card still to be played to it.
    "first_trick": (0.1, 0.1, 0.1, 0.1),  # A share of the melds that wait for a first trick.
    "trust_partner": (0.7, 0.7, 0.7, 0.7),  # That a partner who can take the trick does.
    "trump_wins": (0.4, 0.4, 0.4, 0.4),  # The chance that a trump takes a later trick: any,
    "top_trump_wins": (0.5, 0.5, 0.5, 0.5),  # more with few above it,
    "guarded_trump_wins": (0.1, 0.1, 0.1, 0.1),  # and more when it is guarded.
    "trump_points": (-0.1, -0.1, -0.1, -0.1),  # A kept trump's own points.
    "trump_trick": (12, 12, 12, 12),  # The trick that it takes.
    "master_wins": (0.8, 0.8, 0.8, 0.8),  # The chance that a plain card takes a later trick: the best of its suit,
    "guarded_wins": (0.4, 0.4, 0.4, 0.4),  # or a guarded one,
    "suit_lasts": (0.4, 0.4, 0.4, 0.4),  # if the suit lasts,
    "suit_lasts_per_round": (0.25, 0.25, 0.25, 0.25),  # which is likelier the more of it is out.
    "plain_points": (-0.7, -0.7, -0.7, -0.7),  # A kept plain card's own points.
    "plain_trick": (8, 8, 8, 8),  # The trick that it takes.
    "toward_void": (2, 2, 2, 2),  # Shortening a suit, with trumps in hand.
    "low_card": (0.2, 0.2, 0.2, 0.2),  # Playing the lower of two cards.
    "lead_trump": (-1, -1, -1, -1),  # Leading a trump,
    "lead_long_trump": (1, 1, 1, 1),  # for each one more than an opponent has.
    "lead_long": (0.3, 0.3, 0.3, 0.3),  # Leading a plain suit, for each card of it held,
    "lead_unplayed": (0.2, 0.2, 0.2, 0.2),  # and for each one that is out.
    "lead_partner_ruffs": (2, 2, 2, 2),  # Leading a suit that the partner trumps,
    "lead_forces_trump": (6, 6, 6, 6),  # that an opponent must trump,
    "lead_into_ace": (-0.5, -0.5, -0.5, -0.5),  # or whose ace an opponent has.
}

# For two hands only.
WITH_STOCK = {
    "keep_complete": 0.8,  # The share of its points that a complete meld is worth keeping,
    "keep_prospect": 0.8,  # and an incomplete one, times its chance.
    "keep_per_missing": 0.9,  # A discount on that chance for each missing card.
    "draws_too_late": 0.5,  # The last draws, which seldom get declared.
    "upcard_by_dix": 0.8,  # The chance of getting the upcard for a dix.
    "keep_dix": 0.7,  # A share of the dix,
    "keep_dix_for_upcard": 4,  # and the upcard that it buys.
    "wait_for_double": 0.7,  # A share of the double that a single meld spoils.
    "run_waits": 3.5,  # With more chances than this, a run waits for its marriage.
    "keep_points": -0.2,  # A kept card's own points.
    "keep_trump": 10,  # A trump,
    "keep_trump_late": 8,  # more as the stock runs out,
    "keep_high_trump": 3,  # and more for each rank.
    "keep_ace": 14,  # A plain ace,
    "keep_ace_late": 2,  # as the stock runs out.
    "keep_ten": 5,  # A plain ten,
    "keep_ten_late": -2,  # as the stock runs out.
    "keep_long_suit": 0.2,  # A low card, for each card of its suit held.
    "win": 1,  # Winning a trick,
    "win_late": 8,  # more near the end, when it denies the opponent a meld,
    "win_to_meld": 2,  # and more with a meld to declare.
    "meld_now": 0.05,  # A share of that meld,
    "meld_urgent": 0.6,  # which grows as the chances run out.
    "lead_is_topped": 0.6,  # That an opponent who can top a lead does,
    "rich_lead_is_topped": 0.4,  # more for a lead worth points.
    "lead_is_ruffed": 0.1,  # That an opponent trumps a lead,
    "rich_lead_is_ruffed": 0.6,  # more for a lead worth points.
}

WEIGHTS = UNDER_DUTY | {name: (weight, 0, 0, 0) for name, weight in WITH_STOCK.items()}
