variant: pinochle-2p
minutes: 5
ppo:
  entropy: 0.05
  optimizer: muon
  learning_rate: 8e-3
  minibatches: 16
  prune: 0.01
