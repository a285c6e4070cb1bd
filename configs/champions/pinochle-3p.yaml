variant: pinochle-3p
steps: 8e6
seed: 100
workers: 1
deals: 2048
start_from: champion@0.1
ppo:
  optimizer: muon
  learning_rate: 3e-3
  minibatches: 32
  entropy: 0.04
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 1e7, deals: 200}
