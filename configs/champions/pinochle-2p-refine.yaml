variant: pinochle-2p
steps: 2e7
seed: 101
workers: 1
deals: 4096
start_from: runs/pinochle-2p
rules: {match: true}
matches: {by_deal: true, single_deals: 0.5}
ppo:
  optimizer: muon
  learning_rate: 1e-3
  minibatches: 32
  entropy: 0.02
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 1e7, deals: 200}
