format: 1
variant: pinochle-4p-solo
minutes: 2.5
seed: 100
evaluation:
  every: 3e6
