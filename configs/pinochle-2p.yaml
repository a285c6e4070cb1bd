variant: pinochle-2p
minutes: 5
ppo:
  entropy: 0.05
