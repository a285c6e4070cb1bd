format: 1
variant: pinochle-3p
steps: 1e7
seed: 100
deals: 1024
rules: {match: true}
matches: {by_deal: true, single_deals: 0.75}
network: {architecture: card-v1, features_version: 1}
ppo:
  optimizer: muon
  learning_rate: 5e-3
  minibatches: 32
  entropy: 0.06
  gae_lambda: 0.8
  prune: 0.01
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 1e7, deals: 200}
