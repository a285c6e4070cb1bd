format: 1
variant: pinella-3p
minutes: 4
seed: 100
evaluation:
  every: 3e6
