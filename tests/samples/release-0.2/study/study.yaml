format: 1
variant: pinella-2p
seeds: [1, 2]
steps: 1
deals: 4
network: {suit_width: 1, width: 2, action_width: 1}
evaluation: {against: [pinellone], deals: 2}
