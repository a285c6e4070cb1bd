variant: double-deck-pinochle-4p
minutes: 15
network:
  architecture: card-v1
  features_version: 0
ppo:
  entropy: 0.02
  log_barrier: 0.01
  optimizer: muon
  learning_rate: 6e-3
  minibatches: 16
  prune: 0.01
  normalize_by_turn: true
evaluation:
  against: [random, heuristic]
