variant: pinochle-2p
minutes: 14
seed: 100
deals: 2048
ppo:
  learning_rate: 4e-3
evaluation:
  every: 3e6
