variant: pinochle-2p
steps: 3e6
seeds: [1, 2, 3]
vary:
  variant: [pinochle-2p, pinella-2p]
  network.features: [true, false]
network: {architecture: card-v0, features_version: 0}
ppo: {optimizer: adam, learning_rate: 5e-3, minibatches: 32, prune: 0, gae_lambda: 0.8, normalize_by_turn: false}
benchmark_deals: 4000
evaluation:
  against: [heuristic]
