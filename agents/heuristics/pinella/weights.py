"""The weights of the Pinella heuristic, as `benchmarks/tune_heuristic.py` found them."""

# For two hands, three, four in partnerships and four alone.
WEIGHTS = {
    "threat": (0.3, 0.3, 0.3, 0.3),  # The peril from an opponent with few cards,
    "hidden_threat": (0.3, 0.3, 0.3, 0.3),  # or few that it is not known to be able to lay,
    "stock_ending": (0.3, 0.3, 0.3, 0.3),  # and from a short stock.
    "ready": (0.8, 0.8, 0.8, 0.8),  # In the hand: points that could be laid,
    "with_wilds": (0.5, 0.5, 0.5, 0.5),  # or could with wilds;
    "promise": (0.8, 0.8, 0.8, 0.8),  # sestas and pokers in the making;
    "outs": (0.15, 0.15, 0.15, 0.15),  # live cards that would complete a meld;
    "paired": (0.05, 0.05, 0.05, 0.05),  # cards with a neighbour;
    "wilds": (0.5, 0.5, 0.5, 0.5),  # the wilds themselves;
    "loose_points": (0.05, 0.05, 0.05, 0.05),  # the points of loose cards;
    "cards": (0.1, 0.1, 0.1, 0.1),  # any card.
    "close": (-1.0, -1.0, -1.0, -1.0),  # Closing, beyond its points,
    "close_ahead": (0.1, 0.1, 0.1, 0.1),  # and more when ahead.
    "draw": (0.2, 0.2, 0.2, 0.2),  # Drawing,
    "let_pile_grow": (0.05, 0.05, 0.05, 0.05),  # and leaving a pile that the seat could take later.
    "take_wilds": (0.5, 0.5, 0.5, 0.5),  # In a take: points that need a wild,
    "take_promise": (0.8, 0.8, 0.8, 0.8),  # sestas and pokers in the making,
    "take_outs": (0.15, 0.15, 0.15, 0.15),  # outs,
    "take_cards": (0.5, 0.5, 0.5, 0.5),  # any card,
    "take_keeps_wilds": (0.3, 0.3, 0.3, 0.3),  # wilds;
    "take_loose": (0.1, 0.1, 0.1, 0.1),  # the burden of loose cards,
    "take_loose_at_risk": (1.0, 1.0, 1.0, 1.0),  # which grows with the peril;
    "deny": (0.3, 0.3, 0.3, 0.3),  # keeping the pile from the next seat;
    "take_to_close": (0.5, 0.5, 0.5, 0.5),  # being able to close.
    "gift": (0.5, 0.5, 0.5, 0.5),  # In a lay: what a swap changes for another side,
    "new_meld": (0.02, 0.02, 0.02, 0.02),  # starting a meld,
    "swap": (0.2, 0.2, 0.2, 0.2),  # freeing a wild,
    "exposed": (0.1, 0.1, 0.1, 0.1),  # laying a joker that others can free,
    "keep_reach": (0.1, 0.1, 0.1, 0.1),  # keeping the means to take the pile,
    "spoil": (1.0, 1.0, 1.0, 1.0),  # breaking up something better,
    "short_hand": (0.3, 0.3, 0.3, 0.3),  # leaving few cards to play with,
    "opening": (0.3, 0.3, 0.3, 0.3),  # and opening.
    "shed": (1.0, 1.0, 1.0, 1.0),  # In a discard: heeding the peril,
    "rival_melds": (1.0, 1.0, 1.0, 1.0),  # the chance that the next seat melds it,
    "feed": (0.7, 0.7, 0.7, 0.7),  # the points that it attaches for,
    "feed_haul": (0.3, 0.3, 0.3, 0.3),  # what the pile then holds for that seat,
    "feed_reach": (0.1, 0.1, 0.1, 0.1),  # and how deep it reaches;
    "feed_any": (0.1, 0.1, 0.1, 0.1),  # any take of it,
    "feed_pile": (0.1, 0.1, 0.1, 0.1),  # more with a long pile,
    "feed_points": (0.05, 0.05, 0.05, 0.05),  # and more for a high card;
    "reach": (0.1, 0.1, 0.1, 0.1),  # the seat's own reach into the pile,
    "wild_reach": (0.05, 0.05, 0.05, 0.05),  # and with a wild;
    "discard_wild": (0.3, 0.3, 0.3, 0.3),  # throwing a wild.
}
