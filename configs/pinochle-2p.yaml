variant: pinochle-2p
minutes: 5
ppo:
  entropy: 0.085
  learning_rate: 5e-3
