"""What a network reads of Pinochle. Each `two_hand_` and `three_or_four_` module meets the `Features` contract."""
