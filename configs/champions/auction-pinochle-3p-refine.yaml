variant: auction-pinochle-3p
steps: 1.6e7
seed: 101
workers: 1
deals: 2048
start_from: runs/auction-pinochle-3p
rules: {match: true}
matches: {by_deal: true, single_deals: 0.75}
ppo:
  optimizer: muon
  learning_rate: 2.5e-3
  minibatches: 16
  entropy: 0.02
  log_barrier: 0.002
  gae_lambda: 0.8
  prune: 0.01
  thinning: 0
  normalize_by_turn: true
evaluation: {against: [heuristic], every: 4e6, deals: 300}
