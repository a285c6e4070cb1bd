format: 1
variant: pinochle-2p
seeds: [1]
steps: 1
deals: 8
network: {architecture: card-v0, features_version: 0, suit_width: 2, width: 64, action_width: 2}
ppo: {optimizer: muon, learning_rate: 0.008, minibatches: 2, prune: 0.01, entropy: 0.05}
evaluation: {against: [random], deals: 2}
