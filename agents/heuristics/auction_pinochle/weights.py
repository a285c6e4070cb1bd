"""The weights of the heuristic for Pinochle with bidding, as `benchmarks/tune_heuristic.py` found them."""

COLUMNS = ("auction-pinochle-4p", "auction-pinochle-3p", "double-deck-pinochle-4p")
WEIGHTS = {
    # The auction, in units of the reward.
    "bid_base": (0.224, -0.0162, -0.281),  # What the exchange and the partner should add.
    "bid_prospects": (1.77, -0.51, 0),  # A share of the melds that they may complete.
    "bid_winners": (0.166, 0.201, 0.371),  # The tricks in the hand.
    "bid_trumps": (0.371, 0.223, 0.38),  # The length of its trumps.
    "bid_short_of_meld": (0, 0, 1.62),  # Each point that it is under the least meld.
    "bid_partner": (-0.304, 0, -0.0015),  # A partner who has bid.
    "bid_over_partner": (0.305, 0, 0.406),  # Taking the bid from a partner.
    "bid_to_save": (0.0583, 0, 0.022),  # Saving a partner who would be left with it.
    "trump_prospects": (2.37, 0, 0),  # In naming trumps: the melds to come,
    "trump_winners": (0.422, 0.473, 0.633),  # and the tricks.
    # The exchange.
    "give_twin": (0.833, 0, 0),  # Less for a card of the run that has been given once.
    "give_trump": (0.494, 0, 0),  # Any trump.
    "give_ace": (0.984, 0, 0),  # An ace.
    "give_pinochle": (0.525, 0, 0),  # Half of a pinochle.
    "give_meld": (4.45, 0, 0),  # The giver's own melds, unless the card is a trump.
    "keep_meld": (11.7, 13.1, 0),  # The declarer's melds.
    "keep_ace": (1.1, 1.05, 0),  # Its aces.
    "keep_winners": (0.425, 0.12, 0),  # Its tricks.
    "shed_points": (0.053, 0.193, 0),  # Counters, for the partner to throw or to be buried.
    "shed_ten": (-0.0649, -0.13, 0),  # Tens.
    "shed_short": (0.57, 1.04, 0),  # Cards of a short suit.
    # Conceding: the share of the points that a declarer may hope for.
    "hope": (0.35, 0.136, 0.697),  # With any hand.
    "hope_winners": (0.3, 0.314, 0.265),  # For its tricks.
    "hope_trumps": (0.05, 0.172, 0.0786),  # For more trumps than an opponent.
    # The play, in twenties of points.
    "trick": (0.604, 0.801, 0.945),  # Taking a trick, beyond its points.
    "save_meld": (0.0694, 0.312, -0.143),  # Taking one that saves a meld.
    "trust_partner": (0.716, 0, -0.251),  # That a partner who can take the trick does.
    "cheapest": (0.333, 0.187, 0.0721),  # The lowest card that does as much.
    "keep_trump": (0.278, 0.308, 0.986),  # A kept trump,
    "keep_top_trump": (0.717, 1.98, 2.8),  # and more with few above it.
    "keep_master": (0.491, 0.109, 0.426),  # The best card of a plain suit.
    "keep_guarded": (0.0103, 0.633, 0.044),  # A guarded plain card.
    "keep_points": (-0.166, -0.07, 0.0524),  # A kept plain card's own points.
    "toward_void": (0.214, 0.0601, 0.165),  # Shortening a suit, with trumps in hand.
    "lead_trump": (0.0966, 0.308, 0.0226),  # Against leading a trump.
    "draw_trumps": (0.528, 0.612, 0.454),  # Drawing the opponents' trumps, as the declarers,
    "draw_long": (0.437, 0.252, 0.0483),  # from length,
    "draw_high": (0.811, 0.255, 0.00555),  # with a high one,
    "draw_counter": (0.0959, 0.0498, 0.229),  # but not with a counter.
    "lead_long": (0.00871, 0.1, 0.299),  # Leading a plain suit, for its length in the hand,
    "lead_unplayed": (0.0488, -0.195, 0.0427),  # and outside it.
    "lead_forces_trump": (1.11, 2.05, 0.883),  # Leading a suit that an opponent must trump.
    "lead_master": (0.418, 0.401, 0.584),  # Cashing the best card of a suit.
}
