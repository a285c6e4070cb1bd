# Laid over a variant's preset, this makes VARIANT-gpu. A GPU is kept busy only by large updates. They are fewer, so
# each may move the policy further. Thinning would save a GPU no time.
device: cuda
deals: 4096
ppo:
  minibatches: 32
  clip: 0.4
  thinning: 0
evaluation:
  every: 5e6
