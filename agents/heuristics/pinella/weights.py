"""The weights of the Pinella heuristic, as `benchmarks/tune_heuristic.py` found them."""

# For two hands, three, four in partnerships and four alone.
WEIGHTS = {
    "threat": (0.698, 0.63, 0.63, 0.63),  # The peril from an opponent with few cards,
    "hidden_threat": (0.855, 0.262, 0.262, 0.262),  # or few that it is not known to be able to lay,
    "stock_ending": (0.302, 0.326, 0.326, 0.326),  # and from a short stock.
    "ready": (0.769, 0.894, 0.894, 0.894),  # In the hand: points that could be laid,
    "with_wilds": (0.737, 0.203, 0.203, 0.203),  # or could with wilds;
    "promise": (0.797, 1.05, 1.05, 1.05),  # sestas and pokers in the making;
    "outs": (0.329, 0.16, 0.16, 0.16),  # live cards that would complete a meld;
    "paired": (0.281, 0.187, 0.187, 0.187),  # cards with a neighbour;
    "wilds": (1.58, 0.995, 0.995, 0.995),  # the wilds themselves;
    "loose_points": (0.0584, 0.00412, 0.00412, 0.00412),  # the points of loose cards;
    "cards": (0.0152, -0.0224, -0.0224, -0.0224),  # any card.
    "close": (-0.367, 0.325, 0.325, 0.325),  # Closing, beyond its points,
    "close_ahead": (0.241, 0.0922, 0.0922, 0.0922),  # and more when ahead.
    "draw": (0.064, 0.0998, 0.0998, 0.0998),  # Drawing,
    "let_pile_grow": (0.321, 0.183, 0.183, 0.183),  # and leaving a pile that the seat could take later.
    "take_wilds": (0.112, 0.112, 0.112, 0.112),  # In a take: points that need a wild,
    "take_promise": (1.08, 1.72, 1.72, 1.72),  # sestas and pokers in the making,
    "take_outs": (-0.171, 0.0299, 0.0299, 0.0299),  # outs,
    "take_cards": (-0.56, -0.071, -0.071, -0.071),  # any card,
    "take_keeps_wilds": (0.658, 0.598, 0.598, 0.598),  # wilds;
    "take_loose": (0.34, 0.358, 0.358, 0.358),  # the burden of loose cards,
    "take_loose_at_risk": (1.64, 2.78, 2.78, 2.78),  # which grows with the peril;
    "deny": (0.238, 0.297, 0.297, 0.297),  # keeping the pile from the next seat;
    "take_to_close": (0.863, 1.05, 1.05, 1.05),  # being able to close.
    "gift": (0.44, 0.243, 0.243, 0.243),  # In a lay: what a swap changes for another side,
    "new_meld": (0.315, 0.226, 0.226, 0.226),  # starting a meld,
    "swap": (0.159, 0.385, 0.385, 0.385),  # freeing a wild,
    "exposed": (0.226, 0.34, 0.34, 0.34),  # laying a joker that others can free,
    "keep_reach": (-0.0283, 0.0122, 0.0122, 0.0122),  # keeping the means to take the pile,
    "spoil": (2.29, 1.87, 1.87, 1.87),  # breaking up something better,
    "short_hand": (0.0679, -0.198, -0.198, -0.198),  # leaving few cards to play with,
    "opening": (0.341, 0.202, 0.202, 0.202),  # and opening.
    "shed": (0.225, 0.333, 0.333, 0.333),  # In a discard: heeding the peril,
    "rival_melds": (0.766, 1.45, 1.45, 1.45),  # the chance that the next seat melds it,
    "feed": (0.56, 0.83, 0.83, 0.83),  # the points that it attaches for,
    "feed_haul": (0.231, 0.302, 0.302, 0.302),  # what the pile then holds for that seat,
    "feed_reach": (-0.107, 0.00703, 0.00703, 0.00703),  # and how deep it reaches;
    "feed_any": (0.0801, 0.00809, 0.00809, 0.00809),  # any take of it,
    "feed_pile": (0.055, -0.0208, -0.0208, -0.0208),  # more with a long pile,
    "feed_points": (0.165, 0.17, 0.17, 0.17),  # and more for a high card;
    "reach": (0.186, 0.0653, 0.0653, 0.0653),  # the seat's own reach into the pile,
    "wild_reach": (-0.0783, 0.102, 0.102, 0.102),  # and with a wild;
    "discard_wild": (0.387, 0.519, 0.519, 0.519),  # throwing a wild.
}
