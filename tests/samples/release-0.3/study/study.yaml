variant: pinochle-2p
seeds: [1, 2]
steps: 1
deals: 4
opponents: {heuristic: 1}
vary: {ppo.entropy: [0.01]}
dmc: {epsilon: 0.1}
network: {suit_width: 1, width: 2, action_width: 1}
evaluation: {deals: 2}
