format: 1
variant: pinella-2p
minutes: 50
seed: 100
deals: 3072
network:
  suit_width: 96
  width: 192
  action_width: 96
ppo:
  learning_rate: 3e-3
  minibatches: 64
  gae_lambda: 0.8
evaluation:
  every: 1e7
  deals: 2000
