variant: pinella-2p
minutes: 15
ppo:
  entropy: 0.02
  optimizer: muon
  learning_rate: 6e-3
  gae_lambda: 0.6
  prune: 0.003
