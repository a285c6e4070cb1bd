format: 1
variant: auction-pinochle-4p
rules:
  pass_cards: 3
  match: true
seed: 1
steps: 500
minutes: null
algorithm: ppo
reward: null
deals: 16
start_from: null
opponents:
  self: 1.0
  pool: 1.0
  heuristic: 1.0
networks: []
device: cpu
workers: 2
threads: 1
precision: auto
checkpoint_seconds: 10.0
network:
  architecture: card-v1
  features: true
  features_version: 0
  suit_width: 2
  width: 4
  action_width: 2
  class: null
  arguments: {}
ppo:
  optimizer: muon
  learning_rate: 0.006
  anneal: true
  epochs: 1
  minibatches: 2
  max_grad_norm: 0.5
  clip: 0.2
  entropy: 0.02
  log_barrier: 0.01
  value_weight: 0.5
  prune: 0.01
  normalize_by_turn: true
  gae_lambda: 0.8
  gamma: 1.0
dmc:
  optimizer: adam
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  epsilon: 0.05
user_algorithm:
  optimizer: adam
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  arguments: {}
matches:
  by_deal: true
  single_deals: 0.25
positions:
  source: null
  share: 1.0
  resample: true
pool:
  size: 1
  every: 1000000
snapshot:
  every: null
evaluation:
  against:
  - random
  - heuristic
  every: 500000
  deals: 2
