variant: pinochle-2p
minutes: 5
network:
  features_version: 1
ppo:
  entropy: 0.085
  learning_rate: 5e-3
