variant: pinella-2p
steps: 4e7
seed: 101
workers: 1
deals: 4096
start_from: runs/pinella-2p
rules: {match: true}
matches: {by_deal: true, single_deals: 0.5}
ppo:
  optimizer: muon
  learning_rate: 2e-3
  minibatches: 32
  entropy: 0.01
  gae_lambda: 0.6
  prune: 0.003
  thinning: 0
  normalize_by_turn: false
evaluation: {against: [heuristic], every: 1e7, deals: 200}
