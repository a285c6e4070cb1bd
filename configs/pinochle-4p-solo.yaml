variant: pinochle-4p-solo
minutes: 5
network:
  features_version: 1
ppo:
  entropy: 0.05
  learning_rate: 8e-3
