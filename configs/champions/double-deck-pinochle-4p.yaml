variant: double-deck-pinochle-4p
steps: 2e7
seed: 100
workers: 1
deals: 1024
rules: {match: true}
matches: {by_deal: true, single_deals: 0.75}
network: {architecture: card-v1, features_version: 0, lowest_bids: null}
ppo:
  optimizer: muon
  learning_rate: 5e-3
  minibatches: 16
  entropy: 0.05
  gae_lambda: 0.8
  prune: 0.003
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 2e6, deals: 300}
