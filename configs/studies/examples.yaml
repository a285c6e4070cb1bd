# Run it in a folder that has the manual's my_cards.py and my_nets.py.
variant: pinochle-2p
steps: 1000000
seeds: [1, 2, 3]
vary:
  network.class: [null, "my_cards:Cards", "my_nets:Small"]
benchmark_deals: 4000
evaluation:
  against: [heuristic]
  deals: 50
