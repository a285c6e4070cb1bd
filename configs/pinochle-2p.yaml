variant: pinochle-2p
minutes: 5
network:
  architecture: card-v1
  features_version: 1
ppo:
  entropy: 0.085
  optimizer: muon
  learning_rate: 5e-3
  minibatches: 16
  prune: 0.01
  normalize_by_turn: true
evaluation:
  against: [random, champion@0.1, heuristic]
