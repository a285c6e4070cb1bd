variant: pinella-4p-solo
minutes: 15
ppo:
  entropy: 0.02
