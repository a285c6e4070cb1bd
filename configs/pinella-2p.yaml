variant: pinella-2p
minutes: 15
ppo:
  entropy: 0.02
  prune: 0.003
