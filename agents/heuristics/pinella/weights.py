"""The weights of the Pinella heuristic, as `benchmarks/tune_heuristic.py` found them."""

COLUMNS = ("pinella-2p", "pinella-3p", "pinella-4p", "pinella-4p-solo", "close_needs", "close_needs, partners")
WEIGHTS = {
    # The peril that the deal ends.
    "threat": (0.698, 1.23, 1.22, 1.37, 1.17, 1.9),  # An opponent has few cards.
    "hidden_threat": (0.855, 0.207, 0.435, 0.248, 0.479, 0.327),  # It has few that are not known to be layable.
    "stock_ending": (0.302, 0.0662, 0.0938, 0.536, 0.54, 0.277),  # The stock is short.
    # The worth of the hand.
    "ready": (0.769, 1.14, 1.09, 1.36, 1.78, 0.562),  # Points that could be laid.
    "with_wilds": (0.737, 0.129, 0.237, 0.178, 1.39, 0.735),  # Points that could be laid with wilds.
    "promise": (0.797, 0.739, 1.85, 1.2, 1.95, 3.54),  # Sestas and pokers in the making.
    "outs": (0.329, 0.211, 0.25, 0.197, 0.0722, 0.114),  # Live cards that would complete a meld.
    "paired": (0.281, 0.29, 0.108, 0.317, 0.135, 0.00409),  # Cards with a neighbour.
    "wilds": (1.58, 1.88, 1.37, 2.06, 1.36, 0.974),  # The wilds themselves.
    "loose_points": (0.0584, -0.0825, -0.00827, 0.123, 0.0576, -0.0398),  # The points of loose cards.
    "cards": (0.0152, -0.0683, 0.0375, 0.0294, -0.00137, -0.0747),  # Any card.
    # Closing and drawing.
    "close": (-0.367, 0.458, 0.048, 0.351, -0.0588, 0.0522),  # Closing, beyond its points.
    "close_ahead": (0.241, 0.206, -0.0318, 0.269, -0.0119, -0.103),  # Closing while ahead.
    "draw": (0.064, 0.0692, 0.0938, 0.0457, 0.554, 0.344),  # Drawing.
    "let_pile_grow": (0.321, 0.217, -0.0825, 0.141, 0.0254, -0.142),  # Leaving a pile that the seat could take later.
    # A take.
    "take_wilds": (0.112, 0.0224, 0.0799, 0.124, 0.163, 0.274),  # Points that need a wild.
    "take_promise": (1.08, 0.669, 1.55, 1.37, 0.663, 1.55),  # Sestas and pokers in the making.
    "take_outs": (-0.171, -0.109, 0.108, -0.0867, 0.194, 0.279),  # Live cards that would complete a meld.
    "take_cards": (-0.56, -0.12, -0.0553, -0.131, 0.343, 0.143),  # Any card.
    "take_keeps_wilds": (0.658, 0.798, 0.797, 1.2, 1.18, 1.67),  # Wilds.
    "take_loose": (0.34, 0.505, 0.276, 0.656, -0.322, -0.0569),  # The burden of loose cards.
    "take_loose_at_risk": (1.64, 1.77, 2.25, 1.54, 0.0281, 0.00891),  # That burden, as the peril grows.
    "deny": (0.238, 0.271, 0.689, 0.194, 0.386, 0.932),  # Keeping the pile from the next seat.
    "take_to_close": (0.863, 1.23, 0.913, 1.32, 1.42, 1.27),  # Being able to close.
    # A lay.
    "gift": (0.44, 0.204, 0.241, 0.402, 0.247, 0.37),  # What a swap changes for another side.
    "new_meld": (0.315, 0.263, 0.32, 0.298, 0.144, -0.0633),  # Starting a meld.
    "swap": (0.159, 0.364, 0.785, 0.566, 0.13, 0.552),  # Freeing a wild.
    "exposed": (0.226, 0.405, 0.664, 0.319, 0.159, 0.287),  # Laying a joker that others can free.
    "keep_reach": (-0.0283, -0.00729, 0.049, 0.067, 0.122, 0.141),  # Keeping the means to take the pile.
    "spoil": (2.29, 1.84, 3.65, 3.48, 3.26, 3.22),  # Breaking up something better.
    "short_hand": (0.0679, -0.0605, -0.476, -0.0369, 0.0753, -0.283),  # Leaving few cards to play with.
    "opening": (0.341, 0.196, 0.11, 0.332, 0.431, 0.278),  # Opening.
    # A discard.
    "shed": (0.225, 0.25, 0.402, 0.261, 0.443, 0.663),  # Heeding the peril.
    "rival_melds": (0.766, 1.63, 1.37, 0.471, 0.306, 0.864),  # The chance that the next seat melds the card.
    "feed": (0.56, 0.705, 0.774, 0.538, 0.197, 0.418),  # The points that the next seat attaches it for.
    "feed_haul": (0.231, 0.412, 0.245, 0.183, 0.692, 1.21),  # What the pile then holds for that seat.
    "feed_reach": (-0.107, -0.0382, -0.0627, -0.0316, -0.0191, -0.0291),  # How deep that seat then reaches.
    "feed_any": (0.0801, -0.0354, -0.00115, 0.0115, -0.0168, 0.102),  # Any take of the card.
    "feed_pile": (0.055, 0.0388, 0.0301, 0.00748, 0.143, 0.139),  # A take of it from a long pile.
    "feed_points": (0.165, 0.151, 0.159, 0.106, 0.0766, 0.237),  # A take of a high card.
    "reach": (0.186, 0.0237, 0.0462, 0.0316, 0.359, 0.169),  # The seat's own reach into the pile.
    "wild_reach": (-0.0783, 0.132, 0.0319, 0.0591, -0.0132, 0.0985),  # Its reach with a wild.
    "discard_wild": (0.387, -0.0893, 1.5, 0.994, 0.355, 1.63),  # Throwing a wild.
}
