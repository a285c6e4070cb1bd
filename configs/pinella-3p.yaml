variant: pinella-3p
minutes: 15
ppo:
  entropy: 0.02
