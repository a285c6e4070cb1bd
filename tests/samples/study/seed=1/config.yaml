format: 1
variant: pinochle-2p
rules: {}
seed: 1
steps: 1
minutes: null
algorithm: ppo
reward: null
deals: 8
start_from: null
opponents:
  self: 1.0
networks: []
device: auto
workers: 1
threads: 1
precision: auto
checkpoint_seconds: 10.0
network:
  architecture: card-v0
  features: true
  features_version: 0
  suit_width: 2
  width: 64
  action_width: 2
  class: null
  arguments: {}
ppo:
  optimizer: muon
  learning_rate: 0.008
  anneal: true
  epochs: 1
  minibatches: 2
  max_grad_norm: 0.5
  clip: 0.2
  entropy: 0.05
  value_weight: 0.5
  prune: 0.01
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
  - random
  every: 500000
  deals: 2
