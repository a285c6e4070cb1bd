variant: pinella-4p-solo
minutes: 4
seed: 100
threads: 1
evaluation:
  every: 3e6
