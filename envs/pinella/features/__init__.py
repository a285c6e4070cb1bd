"""What a network reads of Pinella. `v0` meets the `Features` contract."""
