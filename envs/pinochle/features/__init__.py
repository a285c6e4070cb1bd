"""What a network reads of Pinochle. `two_hand_v0` and `three_or_four_v0` each meet the `Features` contract."""
