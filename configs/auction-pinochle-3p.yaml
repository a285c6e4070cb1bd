variant: auction-pinochle-3p
network:
  lowest_bids: 8
ppo:
  log_barrier: 0.01
