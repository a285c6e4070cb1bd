format: 1
variant: pinochle-3p
minutes: 2.5
seed: 100
evaluation:
  every: 3e6
