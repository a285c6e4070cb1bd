variant: pinochle-2p
steps: 8e7
seed: 100
workers: 1
deals: 2048
rules: {match: true}
matches: {by_deal: true, single_deals: 0.5}
network: {architecture: card-v1, features_version: 1, suit_width: 96}
ppo:
  optimizer: muon
  learning_rate: 4e-3
  minibatches: 32
  entropy: 0.06
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 1e7, deals: 200}
