variant: pinochle-3p
minutes: 5
ppo:
  entropy: 0.05
