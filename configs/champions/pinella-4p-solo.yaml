format: 1
variant: pinella-4p-solo
minutes: 4
seed: 100
evaluation:
  every: 3e6
