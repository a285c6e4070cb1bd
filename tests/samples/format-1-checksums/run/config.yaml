format: 1
variant: pinochle-2p
rules: {}
seed: 0
steps: 3000
minutes: null
algorithm: ppo
deals: 32
start_from: null
opponents:
  self: 1.0
  old: 1.0
networks: []
device: cpu
threads: 1
precision: auto
checkpoint_seconds: 10.0
network:
  architecture: card-v0
  features_version: 0
  suit_width: 2
  width: 4
  action_width: 2
  class: null
  arguments: {}
ppo:
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 2
  max_grad_norm: 0.5
  clip: 0.2
  entropy: 0.05
  value_weight: 0.5
  gae_lambda: 0.8
  gamma: 1.0
dmc:
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  epsilon: 0.05
pool:
  size: 8
  every: 1000000
evaluation:
  against:
  - old
  every: 500000
  deals: 4
