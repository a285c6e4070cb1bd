"""Pinochle's rules. `two_hand` and `three_or_four` each meet the `Rules` contract, and the rest is their parts."""
