variant: pinella-4p-solo
minutes: 15
network:
  architecture: feature-v0
  features_version: 1
ppo:
  entropy: 0.02
  optimizer: muon
  learning_rate: 6e-3
  gae_lambda: 0.6
  prune: 0.003
evaluation:
  against: [random, champion@0.1, heuristic]
