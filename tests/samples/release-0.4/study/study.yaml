variant: pinochle-2p
seeds: [1, 2]
steps: 1
deals: 4
benchmark_deals: 4
network: {suit_width: 1, width: 2, action_width: 1}
evaluation: {deals: 2}
