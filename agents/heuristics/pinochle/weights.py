"""The weights of the Pinochle heuristic, as `benchmarks/tune_heuristic.py` found them."""

COLUMNS = ("pinochle-2p", "pinochle-3p", "pinochle-4p", "pinochle-4p-solo")
UNDER_DUTY = {
    "trick": (17.6, 5.22, 19.9, 1.08),  # Taking a trick, beyond its points.
    "later_card": (0.381, 3.79, 3.92, 4.59),  # Each card still to be played to it.
    "first_trick": (0.0571, 0.0418, 0.452, 0.077),  # A share of the melds that wait for a first trick.
    "trust_partner": (0.465, 0.394, -0.0435, 0.461),  # That a partner who can take the trick does.
    "trump_wins": (0.119, -0.024, 0.944, 0.297),  # The chance that any trump takes a later trick.
    "top_trump_wins": (1.92, 1.47, 1.68, 1.14),  # More of that chance with few trumps above it.
    "guarded_trump_wins": (-0.121, -0.000231, 0.0441, 0.0788),  # More of that chance when it is guarded.
    "trump_points": (-0.00062, -0.0533, -1.11, -0.105),  # A kept trump's own points.
    "trump_trick": (46.1, 18.2, 19.1, 21.6),  # The trick that it takes.
    "master_wins": (1.95, 1.58, 1.17, 0.466),  # The chance that the best card of a plain suit takes a later trick.
    "guarded_wins": (3.21, 1.03, 0.339, 1.12),  # The chance that a guarded plain card does.
    "suit_lasts": (-0.531, -0.888, -2.1, 0.345),  # The chance that its suit lasts until then.
    "suit_lasts_per_round": (0.467, 0.52, 1.6, 0.292),  # More of that chance for each round of it that is out.
    "plain_points": (-0.342, -0.0807, 0.246, -0.22),  # A kept plain card's own points.
    "plain_trick": (0.643, -1.3, -11.4, -1.14),  # The trick that it takes.
    "toward_void": (1.95, -0.753, 0.0787, -1.07),  # Shortening a suit, with trumps in hand.
    "low_card": (-0.0789, 0.2, 0.0121, -0.00142),  # Playing the lower of two cards.
    "lead_trump": (0.751, -0.788, -2.84, -1.34),  # Leading a trump.
    "lead_long_trump": (0.622, 0.478, 0.395, 2.37),  # Leading a trump, for each one more than an opponent has.
    "lead_long": (-0.817, 0.528, 0.96, 0.589),  # Leading a plain suit, for each card of it held.
    "lead_unplayed": (0.0979, -0.307, 2.93, -0.153),  # Leading a plain suit, for each card of it that is out.
    "lead_partner_ruffs": (4.52, -0.431, -12.0, 1.42),  # Leading a suit that the partner trumps.
    "lead_forces_trump": (14.8, 18.8, 51.4, 21.0),  # Leading a suit that an opponent must trump.
    "lead_into_ace": (-0.4, 0.543, -0.0644, -0.509),  # Leading a suit whose ace an opponent has.
}

# For two hands only.
WITH_STOCK = {
    "keep_complete": 1.7,  # The share of its points that a complete meld is worth keeping.
    "keep_prospect": 1.76,  # The same for an incomplete meld, times its chance.
    "keep_per_missing": 0.767,  # A discount on that chance for each missing card.
    "draws_too_late": 0.432,  # The last draws, which seldom get declared.
    "upcard_by_dix": 3.57,  # The chance of getting the upcard for a dix.
    "keep_dix": 3.15,  # A share of the dix.
    "keep_dix_for_upcard": 10.8,  # The upcard that a dix buys.
    "wait_for_double": 2.39,  # A share of the double that a single meld spoils.
    "run_waits": 4.82,  # With more chances than this, a run waits for its marriage.
    "keep_points": -0.105,  # A kept card's own points.
    "keep_trump": 5.68,  # A kept trump.
    "keep_trump_late": -34.7,  # A kept trump, as the stock runs out.
    "keep_high_trump": 20.1,  # A kept trump, for each rank.
    "keep_ace": 15.6,  # A plain ace.
    "keep_ace_late": -0.482,  # A plain ace, as the stock runs out.
    "keep_ten": 3.38,  # A plain ten.
    "keep_ten_late": -3.56,  # A plain ten, as the stock runs out.
    "keep_long_suit": 0.104,  # A low card, for each card of its suit held.
    "win": 1.4,  # Winning a trick.
    "win_late": 128.0,  # Winning one near the end, when that denies the opponent a meld.
    "win_to_meld": 0.739,  # Winning one with a meld to declare.
    "meld_now": 0.0619,  # A share of that meld.
    "meld_urgent": 2.2,  # More of that share as the chances run out.
    "lead_is_topped": 1.46,  # The chance that an opponent who can top a lead does.
    "rich_lead_is_topped": -1.36,  # More of that chance for a lead worth points.
    "lead_is_ruffed": 0.179,  # The chance that an opponent trumps a lead.
    "rich_lead_is_ruffed": 1.42,  # More of that chance for a lead worth points.
}

WEIGHTS = UNDER_DUTY | {name: (weight, 0, 0, 0) for name, weight in WITH_STOCK.items()}
