# Laid over a variant's preset, this makes VARIANT-gpu. A GPU is kept busy only by large updates.
device: cuda
deals: 8192
ppo:
  minibatches: 64
  thinning: 0
evaluation:
  every: 5e6
