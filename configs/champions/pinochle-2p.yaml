format: 1
variant: pinochle-2p
minutes: 14
seed: 100
deals: 2048
ppo:
  learning_rate: 4e-3
  minibatches: 32
evaluation:
  every: 3e6
