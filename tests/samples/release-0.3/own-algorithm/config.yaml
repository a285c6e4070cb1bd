format: 1
variant: pinochle-2p
rules: {}
rule_mix: {}
seed: 1
steps: 500
minutes: null
algorithm: user_hooks:Reinforce
reward: null
deals: 8
start_from: null
opponents:
  self: 1.0
baselines: '0.3'
networks: []
device: cpu
workers: 1
threads: 1
game_threads: auto
precision: float32
checkpoint_seconds: 10.0
network:
  architecture: card-v1
  features: true
  features_version: 1
  suit_width: 1
  width: 2
  action_width: 1
  lowest_bids: null
  class: null
  arguments: {}
ppo:
  optimizer: muon
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 16
  max_grad_norm: 0.5
  clip: 0.2
  entropy: 0.085
  log_barrier: 0.0
  value_weight: 0.5
  prune: 0.01
  thinning: 1.0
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
  optimizer: muon
  learning_rate: 0.005
  anneal: false
  epochs: 1
  minibatches: 2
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
  size: 8
  every: 1000000
snapshot:
  every: null
evaluation:
  against:
  - a+b,c=1
  - search,base=a+b,c=1,budget=8,beliefs=false
  rules: null
  every: 500000
  deals: 2
