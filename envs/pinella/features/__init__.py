"""What a network reads of Pinella. `v0` and `v1` each meet the `Features` contract."""
