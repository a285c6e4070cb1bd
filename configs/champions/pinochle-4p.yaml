format: 1
variant: pinochle-4p
minutes: 36
seed: 100
deals: 4096
network:
  suit_width: 96
  width: 192
ppo:
  learning_rate: 3e-3
  minibatches: 64
evaluation:
  every: 1e7
  deals: 2000
