variant: auction-pinochle-3p
ppo:
  log_barrier: 0.01
