variant: pinella-4p-solo
minutes: 12
seed: 200
device: cpu
deals: 768
network:
  suit_width: 96
  width: 192
  action_width: 96
ppo:
  learning_rate: 3e-3
  minibatches: 48
evaluation:
  every: 2e7
