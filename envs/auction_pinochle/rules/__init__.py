"""The rules of Pinochle with bidding. `single_deck` and `double_deck` gather them for the `Rules` contract."""
