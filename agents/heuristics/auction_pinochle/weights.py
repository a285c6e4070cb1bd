"""The weights of the heuristic for Pinochle with bidding, as `benchmarks/tune_heuristic.py` found them."""

COLUMNS = ("auction-pinochle-4p", "auction-pinochle-3p", "double-deck-pinochle-4p")
WEIGHTS = {
    # The auction, in units of the reward.
    "bid_base": (0.55, 0.12, 0.5),  # What the exchange and the partner should add.
    "bid_prospects": (1, 1, 0),  # A share of the melds that they may complete.
    "bid_winners": (0.22, 0.25, 0.22),  # The tricks in the hand.
    "bid_trumps": (0.05, 0.05, 0.05),  # The length of its trumps.
    "bid_short_of_meld": (0, 0, 0.5),  # Each point that it is under the least meld.
    "bid_partner": (0.1, 0, 0.1),  # A partner who has bid.
    "bid_over_partner": (0.3, 0, 0.3),  # Taking the bid from a partner.
    "bid_to_save": (0.1, 0, 0.1),  # Saving a partner who would be left with it.
    "trump_prospects": (1, 0, 0),  # In naming trumps: the melds to come,
    "trump_winners": (0.6, 0.6, 0.6),  # and the tricks.
    # The exchange.
    "give_twin": (0.3, 0, 0),  # Less for a card of the run that has been given once.
    "give_trump": (0.3, 0, 0),  # Any trump.
    "give_ace": (0.8, 0, 0),  # An ace.
    "give_pinochle": (0.2, 0, 0),  # Half of a pinochle.
    "give_meld": (1.5, 0, 0),  # The giver's own melds.
    "keep_meld": (6, 6, 0),  # The declarer's melds.
    "keep_ace": (0.6, 0.6, 0),  # Its aces.
    "keep_winners": (0.3, 0.3, 0),  # Its tricks.
    "shed_points": (0.05, 0.2, 0),  # Counters, for the partner to throw or to be buried.
    "shed_ten": (0.05, 0.1, 0),  # Tens.
    "shed_short": (0.3, 0.3, 0),  # Cards of a short suit.
    # Conceding: the share of the points that a declarer may hope for.
    "hope": (0.6, 0.42, 0.55),  # With any hand.
    "hope_winners": (0.18, 0.18, 0.15),  # For its tricks.
    "hope_trumps": (0.05, 0.05, 0.05),  # For more trumps than an opponent.
    # The play, in twenties of points.
    "trick": (0.6, 0.5, 0.6),  # Taking a trick, beyond its points.
    "save_meld": (0.3, 0.3, 0.1),  # Taking one that saves a meld.
    "trust_partner": (0.4, 0, 0.4),  # That a partner who can take the trick does.
    "cheapest": (0.05, 0.05, 0.05),  # The lowest card that does as much.
    "keep_trump": (0.6, 0.6, 0.6),  # A kept trump,
    "keep_top_trump": (1, 1, 1),  # and more with few above it.
    "keep_master": (0.4, 0.4, 0.4),  # The best card of a plain suit.
    "keep_guarded": (0.3, 0.3, 0.3),  # A guarded plain card.
    "keep_points": (0.05, 0.05, 0.05),  # A kept plain card's own points.
    "toward_void": (0.05, 0.05, 0.05),  # Shortening a suit, with trumps in hand.
    "lead_trump": (0.2, 0.2, 0.2),  # Against leading a trump.
    "draw_trumps": (0.4, 0.3, 0.3),  # Drawing the opponents' trumps, as the declarers,
    "draw_long": (0.2, 0.2, 0.1),  # from length,
    "draw_high": (0.4, 0.4, 0.2),  # with a high one,
    "draw_counter": (0.1, 0.1, 0.1),  # but not with a counter.
    "lead_long": (0.1, 0.1, 0.1),  # Leading a plain suit, for its length in the hand,
    "lead_unplayed": (0.05, 0.05, 0.05),  # and outside it.
    "lead_forces_trump": (0.6, 0.6, 0.6),  # Leading a suit that an opponent must trump.
    "lead_master": (0.3, 0.3, 0.3),  # Cashing the best card of a suit.
}
