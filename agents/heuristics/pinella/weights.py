"""The weights of the Pinella heuristic, as `benchmarks/tune_heuristic.py` found them."""

# For two hands, three, four in partnerships and four alone.
WEIGHTS = {
    "threat": (0.698, 1.22, 1.22, 1.22),  # The peril from an opponent with few cards,
    "hidden_threat": (0.855, 0.435, 0.435, 0.435),  # or few that it is not known to be able to lay,
    "stock_ending": (0.302, 0.0938, 0.0938, 0.0938),  # and from a short stock.
    "ready": (0.769, 1.09, 1.09, 1.09),  # In the hand: points that could be laid,
    "with_wilds": (0.737, 0.237, 0.237, 0.237),  # or could with wilds;
    "promise": (0.797, 1.85, 1.85, 1.85),  # sestas and pokers in the making;
    "outs": (0.329, 0.25, 0.25, 0.25),  # live cards that would complete a meld;
    "paired": (0.281, 0.108, 0.108, 0.108),  # cards with a neighbour;
    "wilds": (1.58, 1.37, 1.37, 1.37),  # the wilds themselves;
    "loose_points": (0.0584, -0.00827, -0.00827, -0.00827),  # the points of loose cards;
    "cards": (0.0152, 0.0375, 0.0375, 0.0375),  # any card.
    "close": (-0.367, 0.048, 0.048, 0.048),  # Closing, beyond its points,
    "close_ahead": (0.241, -0.0318, -0.0318, -0.0318),  # and more when ahead.
    "draw": (0.064, 0.0938, 0.0938, 0.0938),  # Drawing,
    "let_pile_grow": (0.321, -0.0825, -0.0825, -0.0825),  # and leaving a pile that the seat could take later.
    "take_wilds": (0.112, 0.0799, 0.0799, 0.0799),  # In a take: points that need a wild,
    "take_promise": (1.08, 1.55, 1.55, 1.55),  # sestas and pokers in the making,
    "take_outs": (-0.171, 0.108, 0.108, 0.108),  # outs,
    "take_cards": (-0.56, -0.0553, -0.0553, -0.0553),  # any card,
    "take_keeps_wilds": (0.658, 0.797, 0.797, 0.797),  # wilds;
    "take_loose": (0.34, 0.276, 0.276, 0.276),  # the burden of loose cards,
    "take_loose_at_risk": (1.64, 2.25, 2.25, 2.25),  # which grows with the peril;
    "deny": (0.238, 0.689, 0.689, 0.689),  # keeping the pile from the next seat;
    "take_to_close": (0.863, 0.913, 0.913, 0.913),  # being able to close.
    "gift": (0.44, 0.241, 0.241, 0.241),  # In a lay: what a swap changes for another side,
    "new_meld": (0.315, 0.32, 0.32, 0.32),  # starting a meld,
    "swap": (0.159, 0.785, 0.785, 0.785),  # freeing a wild,
    "exposed": (0.226, 0.664, 0.664, 0.664),  # laying a joker that others can free,
    "keep_reach": (-0.0283, 0.049, 0.049, 0.049),  # keeping the means to take the pile,
    "spoil": (2.29, 3.65, 3.65, 3.65),  # breaking up something better,
    "short_hand": (0.0679, -0.476, -0.476, -0.476),  # leaving few cards to play with,
    "opening": (0.341, 0.11, 0.11, 0.11),  # and opening.
    "shed": (0.225, 0.402, 0.402, 0.402),  # In a discard: heeding the peril,
    "rival_melds": (0.766, 1.37, 1.37, 1.37),  # the chance that the next seat melds it,
    "feed": (0.56, 0.774, 0.774, 0.774),  # the points that it attaches for,
    "feed_haul": (0.231, 0.245, 0.245, 0.245),  # what the pile then holds for that seat,
    "feed_reach": (-0.107, -0.0627, -0.0627, -0.0627),  # and how deep it reaches;
    "feed_any": (0.0801, -0.00115, -0.00115, -0.00115),  # any take of it,
    "feed_pile": (0.055, 0.0301, 0.0301, 0.0301),  # more with a long pile,
    "feed_points": (0.165, 0.159, 0.159, 0.159),  # and more for a high card;
    "reach": (0.186, 0.0462, 0.0462, 0.0462),  # the seat's own reach into the pile,
    "wild_reach": (-0.0783, 0.0319, 0.0319, 0.0319),  # and with a wild;
    "discard_wild": (0.387, 1.5, 1.5, 1.5),  # throwing a wild.
}
