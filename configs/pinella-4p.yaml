variant: pinella-4p
network:
  architecture: feature-v0
  features_version: 1
ppo:
  minibatches: 32
  gae_lambda: 0.6
  prune: 0.003
  normalize_by_turn: false
