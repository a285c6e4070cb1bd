variant: pinochle-4p
steps: 2e7
seed: 100
workers: 1
deals: 4096
start_from: champion@0.1
ppo:
  optimizer: muon
  learning_rate: 2e-3
  minibatches: 32
  entropy: 0.04
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [champion@0.1], every: 1e7, deals: 500}
