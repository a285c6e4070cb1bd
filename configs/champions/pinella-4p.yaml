variant: pinella-4p
minutes: 18
seed: 100
deals: 2048
ppo:
  learning_rate: 4e-3
evaluation:
  every: 3e6
