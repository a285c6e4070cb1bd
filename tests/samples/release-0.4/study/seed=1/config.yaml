format: 2
variant: pinochle-2p
rules: {}
rule_mix: {}
seed: 1
steps: 1
minutes: null
algorithm: ppo
reward: null
reward_shaping: true
deals: 4
start_from: null
opponents:
  self: 1.0
networks: []
device: cpu
workers: 1
threads: 1
game_threads: auto
precision: auto
checkpoint_seconds: 10.0
network:
  architecture: card-v1
  features: true
  features_version: 1
  suit_width: 1
  width: 2
  action_width: 1
  lowest_bids: null
  bidding: null
  class: null
  arguments: {}
  history_rows: null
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
  optimizer: muon
  learning_rate: 0.008
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  epsilon: 0.1
mmd:
  optimizer: muon
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  temperature: 0.1
  final_temperature: 0.02
  proximal: 0.03
  clip: 0.2
  gae_lambda: 0.6
  value_weight: 0.5
rnad:
  optimizer: muon
  learning_rate: 0.008
  anneal: true
  epochs: 1
  minibatches: 16
  max_grad_norm: 0.5
  eta: 0.02
  updates: 5
  threshold: 5.0
  clip: 10.0
  td_lambda: 0.8
  value_weight: 1.0
dqn:
  optimizer: muon
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 16
  max_grad_norm: 0.5
  epsilon: 0.1
  buffer_games: 5000
  replayed: 1.0
  target_updates: 1
  q_lambda: 0.6
nfsp:
  optimizer: muon
  learning_rate: 0.008
  anneal: true
  epochs: 1
  minibatches: 32
  max_grad_norm: 0.5
  epsilon: 0.02
  buffer_games: 2000
  replayed: 1.0
  target_updates: 1
  q_lambda: 0.3
  q_learning_rate: 0.005
  anticipatory: 0.3
  reservoir_games: 200000
  imitated: 1.0
psro:
  optimizer: muon
  learning_rate: 0.008
  anneal: true
  epochs: 1
  minibatches: 16
  max_grad_norm: 0.5
  clip: 0.2
  entropy: 0.25
  log_barrier: 0.0
  value_weight: 0.5
  prune: 0.01
  thinning: 1.0
  normalize_by_turn: true
  gae_lambda: 0.8
  gamma: 1.0
  updates: 5
  decks: 256
  members: 16
user_algorithm:
  optimizer: muon
  learning_rate: 0.005
  anneal: true
  epochs: 1
  minibatches: 16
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
  every: null
snapshot:
  every: null
evaluation:
  against:
  - random
  - champion@0.4
  - heuristic@0.3
  labels:
    champion@0.4: champion
    heuristic@0.3: heuristic
  rules: null
  every: auto
  deals: 2
