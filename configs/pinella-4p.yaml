variant: pinella-4p
minutes: 15
ppo:
  entropy: 0.02
