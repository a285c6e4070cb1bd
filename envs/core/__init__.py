"""What compiled games stand on: contracts, state, cards, events, observation layouts, and the loops that run them."""
