variant: auction-pinochle-4p
ppo:
  log_barrier: 0.01
