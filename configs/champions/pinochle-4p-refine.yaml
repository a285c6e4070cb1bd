variant: pinochle-4p
steps: 4e7
seed: 101
workers: 1
deals: 8192
start_from: runs/pinochle-4p
ppo:
  optimizer: muon
  learning_rate: 7e-4
  minibatches: 32
  entropy: 0.01
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 1e7, deals: 200}
