variant: pinella-3p
steps: 4e6
seed: 100
workers: 1
deals: 512
rules: {match: true}
matches: {by_deal: true, single_deals: 0.75}
network: {architecture: feature-v0, features_version: 1}
ppo:
  optimizer: muon
  learning_rate: 5e-3
  minibatches: 32
  entropy: 0.02
  gae_lambda: 0.6
  prune: 0.003
  thinning: 0
  normalize_by_turn: false
evaluation: {against: [heuristic], every: 1e7, deals: 200}
