variant: pinochle-4p
minutes: 5
ppo:
  entropy: 0.05
