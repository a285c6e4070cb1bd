# Run it on the result of pinella-2p.yaml, with --set start_from=RUN.
format: 1
variant: pinella-2p
steps: 2.4e7
seed: 101
deals: 6144
rules: {match: true}
matches: {by_deal: true, single_deals: 0.5}
network: {architecture: feature-v0, features_version: 1}
ppo:
  optimizer: muon
  learning_rate: 1.5e-3
  minibatches: 32
  entropy: 0.01
  gae_lambda: 0.6
  prune: 0.003
  normalize_by_turn: false
evaluation: {against: [heuristic], every: 1e7, deals: 200}
